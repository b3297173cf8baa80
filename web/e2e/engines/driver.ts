// Starts the browsers that Playwright cannot drive, through WebDriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, test } from "@playwright/test";
import { Builder, type WebDriver } from "selenium-webdriver";

const STARTS_WITHIN_MS = 60_000;

export const engines = {
  Firefox: {
    command: ["geckodriver"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  // It has no headless mode.
  WebKitGTK: { command: ["xvfb-run", "-a", "WebKitWebDriver"], capabilities: { browserName: "MiniBrowser" } },
};

export async function withBrowser(engine: keyof typeof engines, use: (browser: WebDriver) => Promise<void>) {
  const { command, capabilities } = engines[engine];
  const [program = "", ...args] = command;
  const port = await freePort();
  // In a process group of its own, so that the browser and the X server end with it.
  const driver = spawn(program, [...args, `--port=${port}`], { detached: true, stdio: "ignore" });
  await once(driver, "spawn");
  try {
    const url = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${url}/status`)).toPass({ timeout: STARTS_WITHIN_MS });
    const browser = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    try {
      await use(browser);
    } catch (error) {
      writeFileSync(test.info().outputPath("failure.png"), await browser.takeScreenshot(), "base64");
      throw error;
    } finally {
      await browser.quit();
    }
  } finally {
    if (driver.pid !== undefined && driver.exitCode === null) process.kill(-driver.pid);
  }
}

async function freePort(): Promise<number> {
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}
