// The start page and the lobby on the smallest screens, with the widest names.
import type { Page } from "@playwright/test";
import { button, expect, takeOver, test } from "./rig";
import { gather, type Puppet } from "./rig/puppet";

const WIDEST_NAME = "\u2e3b".repeat(24);
const NOTCH = 44;

async function expectToFit(page: Page): Promise<void> {
  for (const viewport of [
    { width: 568, height: 320 },
    { width: 320, height: 568 },
  ]) {
    await page.setViewportSize(viewport);
    const tooWide = await page.evaluate((width) => {
      const boxes = [...document.querySelectorAll("main, .panel, dialog, dialog > *, .button, .code, .claim")];
      const sticksOut = (box: Element) =>
        box.getBoundingClientRect().right > width + 1 || box.scrollWidth > box.clientWidth + 1;
      return boxes.filter(sticksOut).map((box) => box.outerHTML.slice(0, 80));
    }, viewport.width);
    expect(tooWide).toEqual([]);
    for (const code of await page.locator(".code").all()) expect((await code.boundingBox())?.height).toBeLessThan(40);
  }
}

test("the start page, the invitation and the lobby fit 320 px, in German and with the widest name", async ({
  server,
  device,
}) => {
  await server.start();
  const { host, others } = await gather(server, { people: [WIDEST_NAME, "Ben"], options: { open: true } });
  const page = await device({ locale: "de-DE" });
  await expect(async () => {
    await page.goto(server.url);
    await expect(page.getByRole("list", { name: "Offene Tische" })).toBeVisible({ timeout: 3000 });
  }).toPass();
  await expectToFit(page);

  const ben = await takeOver(await device({ locale: "de-DE" }), server, others[0] as Puppet);
  await expectToFit(ben);
  host.close();
  await page.goto(`${server.url}#join=${host.code}`);
  await expect(button(page, /^Ich bin/)).toBeVisible();
  await expectToFit(page);
  await button(page, /^Ich bin/).click();
  await button(ben, "Antworten").click();
  await expectToFit(page);
  await expectToFit(ben);
  await button(ben, "Ja, Platz übergeben").click();
  await expect(button(page, "Bot dazu")).toBeVisible();
  await expectToFit(page);
});

test("a notch at the side covers nothing of the start page or the lobby", async ({ server, device }) => {
  await server.start();
  const page = await device({ viewport: { width: 568, height: 320 } });
  const browser = await page.context().newCDPSession(page);
  await browser.send("Emulation.setSafeAreaInsetsOverride", { insets: { left: NOTCH, right: NOTCH } });
  const expectClear = async () => {
    const boxes = await page
      .locator("h1:not(.unseen), .panel, .button, .brand")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    expect(boxes.filter(({ left, right }) => left < NOTCH || right > 568 - NOTCH)).toEqual([]);
  };
  await page.goto(server.url);
  await expect(button(page, "Create a table")).toBeInViewport({ ratio: 1 });
  await expectClear();
  await takeOver(page, server, (await gather(server, { people: ["Ann"] })).host);
  await expectClear();
});

test("the rules describe the deck, and what to do without the suit", async ({ server, device }) => {
  await server.start();
  const page = await device();
  await page.goto(server.url);
  await button(page, "How to play").click();
  await expect(page.getByRole("dialog")).toContainText(/60 cards.*If you have none of it, play any card/);
});
