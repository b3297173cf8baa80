// The table can be read: on any screen, with any names, translated, or darkened by force.
import type { Locator, Page } from "@playwright/test";
import { button, confirmButton, expect, legalChoices, liveTable, makeMove, takeOver, test } from "./rig";
import { bidding, type Game, gameAt, Puppet } from "./rig/puppet";

const WIDE_NAME = "\u2e3b".repeat(24);
const SIZES = [
  { width: 320, height: 568 },
  { width: 360, height: 640 },
  { width: 568, height: 320 },
];

async function expectWhollyInView(elements: Locator): Promise<void> {
  await expect(elements.first()).toBeVisible();
  for (const element of await elements.all()) await expect(element).toBeInViewport({ ratio: 0.99 });
}

const overflow = (element: Locator) =>
  element.evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);

/** Does what Chrome's translator does, into capitals: it replaces each text node, now and later, with a <font>. */
function translate(page: Page): Promise<void> {
  return page.evaluate(() => {
    const pass = () => {
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const texts: Text[] = [];
      while (walker.nextNode()) texts.push(walker.currentNode as Text);
      for (const text of texts.filter((it) => it.data.trim() && !it.parentElement?.closest("font, svg"))) {
        text.replaceWith(Object.assign(document.createElement("font"), { textContent: text.data.toUpperCase() }));
      }
    };
    new MutationObserver(pass).observe(document.body, { childList: true, subtree: true });
    pass();
  });
}

test("a translated page follows the game, in the translation", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  const page = await takeOver(await device(), server, host);
  await translate(page);
  const heading = page.locator("h1");
  await expect(heading).toHaveText("ROUND 1 OF 20");
  for (;;) {
    await expect(legalChoices(page).first()).toBeVisible();
    if (await page.locator(".hand button:nth-child(3)").count()) break;
    await makeMove(page);
  }
  await expect(heading).toHaveText("ROUND 3 OF 20");
  const translated = await page.locator(".bar h1, .seat .score, .tally, .corner p, .prompt").allTextContents();

  await page.reload();
  await expect(legalChoices(page).first()).toBeVisible();
  const fresh = await page.locator(".bar h1, .seat .score, .tally, .corner p, .prompt").allTextContents();
  expect(translated).toEqual(fresh.map((text) => text.toUpperCase()));
});

/** How far the lightest and the darkest pixel in the middle of an element are apart, from 0 to 255. */
async function contrastIn(element: Locator): Promise<number> {
  const { x = 0, y = 0, width = 0, height = 0 } = (await element.boundingBox()) ?? {};
  const clip = { x: x + width / 4, y: y + height / 3, width: width / 2, height: height / 3 };
  const png = [...(await element.page().screenshot({ clip }))];
  return element.page().evaluate(async (png) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas?.drawImage(picture, 0, 0);
    const bytes = canvas?.getImageData(0, 0, picture.width, picture.height).data ?? [];
    const greens = [...bytes].filter((_, index) => index % 4 === 1);
    return Math.max(...greens) - Math.min(...greens);
  }, png);
}

test("yellow cards and Jesters can be read in a forced dark mode", async ({ server, device }) => {
  await server.start();
  const page = await device({ colorScheme: "light", deviceScaleFactor: 2 });
  await page.goto(server.url);
  await expect(button(page, "Create a table")).toBeEnabled();
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setAutoDarkModeOverride", { enabled: true });
  // Samsung's browser darkens a page even if that asks it not to.
  await page.evaluate(() => document.documentElement.style.setProperty("color-scheme", "light"));
  for (const face of ["yellow", "jester"]) {
    expect(await contrastIn(page.locator(`[data-face=${face}] text`)), face).toBeGreaterThan(150);
  }
});

test("a round's points stay until the next trick, and its last trick keeps its trump", async ({ server, device }) => {
  await server.start();
  const lastCard = (game: Game) => game.round > 1 && game.hand.length === 1 && game.legal_cards.length > 0;
  const { host, game } = await gameAt(server, { people: ["Ann"], bots: 2 }, lastCard);
  const page = await takeOver(await device(), server, host);
  const trump = await page.locator(".trump strong").textContent();
  await makeMove(page);
  const gains = page.getByRole("img", { name: /^[+−]\d+ in the last round$/ });
  do {
    await expect(legalChoices(page).first()).toBeVisible();
    await expect(gains).toHaveCount(3);
    await button(page, "Last trick").click();
    await expect(page.getByRole("dialog")).toContainText(`Round ${game.round} of 20 · Trump: ${trump}`);
    await expect(page.getByRole("dialog").locator(".is-trump")).toHaveCount(
      await page
        .getByRole("dialog")
        .getByRole("img", { name: `${trump} ` })
        .count(),
    );
    await button(page, "Close").click();
    await makeMove(page);
  } while ((await page.locator(".hand button").count()) > game.round);
  await expect(gains).toHaveCount(0);
});

test("each played card names its player, also where names begin alike, and the lead is marked", async ({
  server,
  device,
}) => {
  await server.start();
  const people = ["Maximiliane", "Maximilian", "Maximiliana", "Maximilien", "Maximilius", "Max"];
  const { host } = await gameAt(server, { people }, (game) => game.trick.length === 5);
  const page = await takeOver(await device({ viewport: { width: 568, height: 320 } }), server, host);
  const tags = page.locator(".trick .tag");
  await expect(tags).toHaveText(["Ma…ian", "Ma…ana", "Ma…ien", "Ma…ius", "Max"]);
  await expectWhollyInView(tags);
  for (const tag of await tags.all()) expect((await overflow(tag))[0]).toBe(0);
  await expect(page.locator(".trick li").first().getByRole("img", { name: "Led" })).toBeVisible();
  await expect(page.getByRole("img", { name: "Led" })).toHaveCount(1);
});

test("the table and the end screen fit small screens, in German and with the widest names", async ({
  server,
  device,
}) => {
  await server.start();
  const setting = { people: [WIDE_NAME, "Ben"], bots: 4, options: { rounds: 4 } };
  const bidsBeforeBen = (game: Game) => game.round === 4 && bidding(game) && game.seats[1]?.bid === null;
  const { host, others } = await gameAt(server, setting, bidsBeforeBen);
  const page = await device({ locale: "de-DE" });
  const expectFit = async () => {
    for (const size of SIZES) {
      await page.setViewportSize(size);
      await expectWhollyInView(page.locator(".seat, .hand button, .pad button, .mine, .bar button, .corner"));
      expect(await overflow(page.locator("html")), `the page at ${size.width}`).toEqual([0, 0]);
      expect((await overflow(page.locator(".prompt")))[0], `the prompt at ${size.width}`).toBe(0);
      expect(await overflow(page.locator(".mine")), `the prompt at ${size.width}`).toEqual([0, 0]);
    }
  };
  await takeOver(page, server, others[0] as Puppet);
  await expect(liveTable(page)).toContainText("sagt an");
  await expectFit();

  host.play();
  await expect(confirmButton(page)).toHaveText("Ansagen");
  await legalChoices(page).last().click();
  await expect(liveTable(page)).toContainText("Wie viele Stiche machst du?");
  await expectFit();

  const devTools = await page.context().newCDPSession(page);
  await page.setViewportSize({ width: 812, height: 375 });
  await devTools.send("Emulation.setSafeAreaInsetsOverride", { insets: { left: 44, right: 44 } });
  for (const part of await page.locator(".seat, .felt, .bar button").all()) {
    const { x = 0, width = 0 } = (await part.boundingBox()) ?? {};
    expect([x >= 44, x + width <= 812 - 44], "clear of the notch").toEqual([true, true]);
  }
  await devTools.send("Emulation.setSafeAreaInsetsOverride", { insets: {} });

  (await Puppet.connect(server, others[0]?.token)).play();
  await expect.poll(() => host.game?.phase).toBe("finished");
  await button(page, "Hier weiterspielen").click();
  await expect(page.getByText("kann eine Revanche starten")).toBeVisible();
  for (const size of SIZES) {
    await page.setViewportSize(size);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
  }
});
