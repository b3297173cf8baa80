import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative URLs work under any BASE_PATH.
  base: "./",
  build: {
    target: ["chrome105", "firefox105", "safari15.4"],
    // The content security policy allows no data: URL and no inline script.
    assetsInlineLimit: 0,
    // The page names every script of the first load, so the browser asks for them all at once.
    modulePreload: { polyfill: false },
  },
  server: { proxy: { "/ws": { target: "ws://127.0.0.1:8080", ws: true }, "/api": "http://127.0.0.1:8080" } },
  test: { include: ["src/**/*.test.ts"] },
});
