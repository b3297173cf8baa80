import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative URLs work under any BASE_PATH.
  base: "./",
  build: {
    target: ["chrome105", "firefox105", "safari15.4"],
    // The content security policy allows no data: URL and no inline script.
    assetsInlineLimit: 0,
    modulePreload: false,
  },
  server: { proxy: { "/ws": { target: "ws://127.0.0.1:8080", ws: true } } },
  test: { include: ["src/**/*.test.ts"] },
});
