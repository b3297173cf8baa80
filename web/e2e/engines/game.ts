import { setTimeout as sleep } from "node:timers/promises";
import { By, Key, type WebDriver } from "selenium-webdriver";
import { DOUBLE_CLICK_MS } from "../../src/session/outbox";
import { expect, test } from "../rig";
import { gather } from "../rig/puppet";
import { HOST } from "../rig/server";
import { engines, withBrowser } from "./driver";

const ROUNDS = 3;
const LEGAL = "[data-asked=true] :is(.pad, .hand) button[data-legal=true]:not([aria-disabled=true])";
const CONFIRM = ".mine > button[aria-disabled=false]";

/** The few things that the test does to a page, each of which waits until it can be done. */
function pageOf(browser: WebDriver) {
  const count = async (selector: string) => (await browser.findElements(By.css(selector))).length;
  const expectCount = (selector: string, n: number) => expect.poll(() => count(selector), selector).toBe(n);
  const find = async (selector: string) => {
    await expect.poll(() => count(selector), selector).toBeGreaterThan(0);
    return browser.findElement(By.css(selector));
  };
  const click = (selector: string) => expect(async () => (await find(selector)).click()).toPass({ timeout: 60_000 });
  const seq = async () => (await find("main")).getAttribute("data-seq");
  return { count, expectCount, find, click, seq };
}

for (const engine of Object.keys(engines) as (keyof typeof engines)[]) {
  test(`a whole game in ${engine}, with chat, Back, a reconnect and a double tap`, async ({ server }) => {
    await server.start();
    const { host } = await gather(server, { people: ["Ann"], bots: 2, options: { rounds: ROUNDS } });
    await withBrowser(engine, async (browser) => {
      const { count, expectCount, find, click, seq } = pageOf(browser);
      const playUntil = async (goal: string) => {
        for (;;) {
          await find(`${LEGAL}, ${goal}`);
          if (await count(goal)) return;
          const before = await seq();
          await click(LEGAL);
          await click(CONFIRM);
          await expectCount(`main[data-seq="${before}"]`, 0);
        }
      };

      await browser.get(`${server.url.replace(HOST, "127.0.0.1")}#seat=${host.token}`);
      await find("main.lobby[data-live=true]");
      // The fonts move the button when they arrive.
      await browser.executeScript("return document.fonts.ready.then(() => null)");
      await click(".dock button[aria-disabled=false]");
      await playUntil(".hand button:nth-child(2)");

      await click(".log-button button");
      await (await find("dialog input")).sendKeys("Good luck", Key.ENTER);
      await expect.poll(async () => (await find(".entries")).getText()).toContain("Good luck");
      await browser.executeScript("history.back()");
      await expectCount("dialog", 0);

      await find(LEGAL);
      const stoppedAt = await seq();
      await server.stop("SIGKILL");
      await find("main.table[data-live=false]");
      await server.start();
      await find("main.table[data-live=true]");
      expect(await seq()).toBe(stoppedAt);

      await playUntil(`[data-asked=true] .hand:has(button:nth-child(${ROUNDS})) button[aria-disabled=false]`);
      await click(LEGAL);
      // WebDriver cannot move the page's clock, so the time of a double click really passes.
      await sleep(DOUBLE_CLICK_MS);
      const card = await find(".hand [aria-pressed=true]");
      await browser.actions().move({ origin: card }).press().release().pause(120).press().release().perform();
      await expectCount(".hand button", ROUNDS - 1);
      await find(LEGAL);
      expect([await count(".hand button"), await count("[aria-pressed=true]")]).toEqual([ROUNDS - 1, 0]);

      await playUntil(".ranking");
      await expectCount(".ranking li", 3);
      await expectCount(".chart polyline", 3);
    });
  });
}
