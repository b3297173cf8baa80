import { type BrowserContext, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import type { Puppet } from "./puppet";
import { Server } from "./server";

export { expect };

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 }, hasTouch: false, isMobile: false };

interface Fixtures {
  server: Server;
  /** A page in a browser of its own: a phone without animations, unless the options say otherwise. */
  device(options?: BrowserContextOptions): Promise<Page>;
}

/** Every test also fails on an exception, a breach of the content security policy or a request to another host. */
export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server();
    await use(server);
    await server.close();
  },
  device: async ({ browser, server }, use) => {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];
    await use(async (options) => {
      const context = await browser.newContext({ ...PHONE, locale: "en-GB", reducedMotion: "reduce", ...options });
      contexts.push(context);
      context.on("weberror", (error) => faults.push(String(error.error().stack)));
      context.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
      context.on(
        "request",
        (request) => request.url().includes(new URL(server.url).origin) || faults.push(request.url()),
      );
      return context.newPage();
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const liveTable = (page: Page) => page.locator("main.table[data-live=true]");
export const players = (page: Page) => page.getByRole("list", { name: "Players" });
export const ranking = (page: Page) => page.getByRole("list", { name: "Ranking" });
export const confirmButton = (page: Page) => page.locator(".mine > button");
export const cards = (page: Page) => page.locator(".hand button");
export const legalChoices = (page: Page) =>
  page.locator("[data-asked=true] :is(.pad, .hand) button[data-legal=true]:not([aria-disabled=true])");

/** Moves a puppet's seat into a page, by its personal link. */
export async function takeOver(page: Page, server: Server, puppet: Puppet): Promise<Page> {
  await page.goto(`${server.url}#seat=${puppet.token}`);
  await expect(page.locator("main[data-live=true]")).toBeVisible();
  return page;
}

/** Selects the first legal choice, confirms it, and waits for the table to move on. */
export async function makeMove(page: Page): Promise<void> {
  await legalChoices(page)
    .first()
    .click({ position: { x: 12, y: 16 } });
  const waysToPlay = page.locator(".pad.low button");
  if ((await waysToPlay.count()) > 0) await waysToPlay.first().click();
  const seq = await liveTable(page).getAttribute("data-seq");
  await confirmButton(page).click();
  await expect(page.locator(`main[data-seq="${seq}"]`)).toHaveCount(0);
}

export async function playToTheEnd(page: Page): Promise<void> {
  for (;;) {
    await expect(legalChoices(page).or(ranking(page)).first()).toBeVisible();
    if (await ranking(page).isVisible()) return;
    await makeMove(page);
  }
}

/** Collects all that an element says from now on, since polling can miss a text that soon goes. */
export async function recordTexts(page: Page, selector: string): Promise<() => Promise<string>> {
  const texts = await page.locator(selector).evaluateHandle((element) => {
    const texts: string[] = [];
    const observer = new MutationObserver(() => texts.push(element.textContent));
    observer.observe(element, { subtree: true, childList: true, characterData: true });
    return texts;
  });
  return async () => (await texts.jsonValue()).join("\n");
}

export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"], preload: false }),
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ nodes }) => nodes.map((node) => `${node.target}: ${node.failureSummary}`))).toEqual([]);
}
