import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { HOST } from "./e2e/rig/server";

const folders = (process.env.PATH ?? "").split(delimiter);
const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
const chromium = process.env.CHROMIUM ?? candidates.find(existsSync);
if (!chromium) throw new Error("The browser tests need chromium on PATH, or its path in CHROMIUM.");

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/rig/build.ts",
  workers: 1,
  reporter: "list",
  forbidOnly: process.env.CI === "true",
  // Tests wait on conditions, so only a failure takes this long.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: chromium,
      args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", `--host-resolver-rules=MAP ${HOST} 127.0.0.1`],
    },
  },
  projects: [
    { name: "checks", testMatch: "*.spec.ts" },
    { name: "screenshots", testMatch: "screenshots.ts" },
    { name: "pictures", testMatch: "pictures.ts" },
    { name: "engines", testMatch: "engines/game.ts" },
  ],
});
