// Takes a picture of every screen, for whoever changes the look. The pictures go to test-results/screens.
import type { Page } from "@playwright/test";
import { button, DESKTOP, expect, legalChoices, PHONE, takeOver, test } from "./rig";
import { bidding, finishedGame, type Game, gameAt, gather, midTrick, Puppet } from "./rig/puppet";

const shapes = {
  small: { width: 320, height: 568 },
  phone: PHONE.viewport,
  sideways: { width: 568, height: 320 },
  desktop: DESKTOP.viewport,
};

async function shoot(page: Page, name: string, fullPage = false): Promise<void> {
  await page.evaluate(() => document.fonts.ready);
  for (const [shape, size] of Object.entries(shapes)) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `test-results/screens/${name}-${shape}-${colorScheme}.png`, fullPage });
    }
  }
}

const select = (page: Page) =>
  legalChoices(page)
    .last()
    .click({ position: { x: 12, y: 16 } });
const four = { people: ["Mira", "Jonas", "Aiko"], bots: 1 };

test.beforeEach(({ server }) => server.start({ STAND_IN_AFTER: "1" }));

test("start and lobby", async ({ server, device }) => {
  const page = await device(DESKTOP);
  await page.goto(server.url);
  await expect(button(page, "Create a table")).toBeEnabled();
  await shoot(page, "start");
  await button(page, "How to play").click();
  await shoot(page, "rules");

  const { host, others } = await gather(server, four);
  others[1]?.close();
  await takeOver(page, server, host);
  await shoot(page, "lobby", true);
  await button(page, "Menu").click();
  await shoot(page, "menu");
  await button(page, "Move to another device").click();
  await shoot(page, "device");
});

test("open tables, the host's controls and a claim, in German", async ({ server, device }) => {
  const { host, others } = await gather(server, { ...four, options: { open: true, rounds: 10, hidden_bids: true } });
  await gather(server, { people: ["Maximiliane von Hohenems"], options: { open: true, pace: "fast" } });
  const [page, mira] = [await device({ ...DESKTOP, locale: "de-DE" }), await device({ ...DESKTOP, locale: "de-DE" })];
  await takeOver(mira, server, host);
  await page.goto(`${server.url}#join=BBBBBB`);
  await expect(page.getByText("keinen Tisch")).toBeVisible();
  await shoot(page, "dead-invitation", true);
  await page.goto(server.url);
  await expect(button(page, /^Beitreten: /)).toHaveCount(2);
  await shoot(page, "open-tables", true);
  others[1]?.close();
  await page.goto(`${server.url}#join=${host.code}`);
  await expect(button(page, "Ich bin Aiko")).toBeVisible();
  await shoot(page, "way-back", true);
  await (await Puppet.connect(server)).request("watch_lobby", { code: host.code });
  await shoot(mira, "host-lobby", true);

  await button(mira, "Spiel starten").click();
  await button(page, "Ich bin Aiko").click();
  await shoot(page, "claiming");
  await shoot(mira, "claim");
  await button(mira, "Antworten").click();
  await shoot(mira, "claim-answer");
  await button(mira, "Nein").click();
  await button(mira, "Menü").click();
  await shoot(mira, "host-menu");
  await button(mira, "Tisch verwalten").click();
  await shoot(mira, "host-controls");
  await button(mira, "Jonas entfernen").click();
  await shoot(mira, "host-removal");
});

test("an invitation to a running game, in German", async ({ server, device }) => {
  const { host } = await gameAt(server, four, (game) => game.round > 3 && midTrick(game));
  const page = await device({ ...DESKTOP, locale: "de-DE" });
  await page.goto(`${server.url}#join=${host.code}`);
  await expect(button(page, "Zuschauen")).toBeVisible();
  await shoot(page, "invite");
  await button(page, "Zuschauen").click();
  await expect(page.locator(".felt")).toBeVisible();
  await shoot(page, "watching");
  await select(await takeOver(page, server, host));
  await shoot(page, "german");
});

test("four seats", async ({ server, device }) => {
  const showy = ({ trick, hand, legal_cards }: Game) =>
    trick.length === 3 && hand.length >= 7 && hand.includes("wizard") && legal_cards.length >= hand.length - 4;
  const { host, others } = await gameAt(server, four, showy);
  const page = await takeOver(await device(DESKTOP), server, host);
  await select(page);
  await shoot(page, "table");
  await others[0]?.request("chat", { text: "Who has the last Wizard?" });
  await button(page, /^Chat and log/).click();
  await shoot(page, "chat");
  await button(page, "Close").click();
  for (const [name, label] of Object.entries({ pad: "Score pad", "last-trick": "Last trick" })) {
    await button(page, label).click();
    await shoot(page, name);
    await button(page, "Close").click();
  }
  await button(page, "Menu").click();
  await button(page, /^Pause/).click();
  await expect(button(page, "Resume")).toBeVisible();
  await shoot(page, "paused");
  await button(page, "Resume").click();
  await server.stop("SIGKILL");
  await shoot(page, "offline");
});

test("six seats", async ({ server, device }) => {
  const people = ["Mira", "Maximiliane von Hohenems", "Jonas", "Aiko"];
  const setting = { people, bots: 2, options: { turn_seconds: 120 } };
  const { host, others } = await gameAt(server, setting, (game) => game.hand.length >= 8 && game.trick.length === 5);
  others[1]?.close();
  const page = await takeOver(await device(DESKTOP), server, host);
  await expect(page.getByText("Bot covers", { exact: true })).toBeVisible();
  await shoot(page, "six");
});

test("twenty cards", async ({ server, device }) => {
  const setting = { people: ["Mira"], bots: 2, options: { quick: true } };
  const { host } = await gameAt(server, setting, (game) => game.cards === 20 && bidding(game));
  const page = await takeOver(await device(DESKTOP), server, host);
  await select(page);
  await shoot(page, "twenty");
});

test("choosing trump", async ({ server, device }) => {
  const { host } = await gameAt(server, { people: ["Mira"], bots: 4 }, (game) => game.legal_suits.length > 0);
  await shoot(await takeOver(await device(DESKTOP), server, host), "trump");
});

test("the end", async ({ server, device }) => {
  const { host } = await gameAt(server, { people: ["Mira", "Jonas", "Aiko"], bots: 3 }, bidding);
  host.play();
  await expect.poll(() => host.game?.phase).toBe("finished");
  const page = await takeOver(await device(DESKTOP), server, host);
  await expect(button(page, "Rematch")).toBeVisible();
  await shoot(page, "end", true);
  await button(page, "Score pad").click();
  await shoot(page, "pad-six");
});

test("a replay of twenty cards, and one of six seats with the special cards", async ({ server, device }) => {
  const page = await device(DESKTOP);
  const special_cards = ["dragon", "fairy", "bomb", "werewolf", "juggler", "cloud", "shapeshifter"];
  for (const [name, bots, options] of [
    ["replay-twenty", 2, { quick: true }],
    ["replay-six", 5, { special_cards }],
  ] as const) {
    const { id } = await finishedGame(server, { people: ["Mira"], bots, options });
    await page.goto(`${server.url}#replay=${id}&round=10&move=${2 * bots + 2}`);
    await expect(page.locator(`[data-seats="${bots + 1}"] .trick li`).first()).toBeVisible();
    await shoot(page, name);
  }
});

test("a review", async ({ server, device }) => {
  const { host } = await finishedGame(server, { people: ["Mira"], bots: 3, options: { rounds: 9 } });
  const page = await takeOver(await device(DESKTOP), server, host);
  await button(page, "Review my game").click();
  await expect(button(page, "Try it again").first()).toBeVisible({ timeout: 120_000 });
  await shoot(page, "review", true);
  await button(page, "Show the better move").first().click();
  await expect(page.locator(".lesson")).toBeVisible();
  await shoot(page, "decision");
  await button(page, "Next").click();
  await button(page, "Try it again").click();
  await select(page);
  await page.locator(".mine > button").click();
  await shoot(page, "decision-tried");
  await button(page, "See it in the replay").click();
  await expect(page.locator(".timeline")).toBeVisible();
  await shoot(page, "replay-marked");
});

test("an evening and My games", async ({ server, device }) => {
  const { host } = await finishedGame(server, { people: ["Mira"], bots: 3, options: { rounds: 4 } });
  for (let rematch = 0; rematch < 3; rematch++) {
    await host.request("start_game");
    await expect.poll(() => host.game?.phase).not.toBe("finished");
    await host.playToTheEnd();
  }
  const page = await takeOver(await device(DESKTOP), server, host);
  await button(page, "Back to the lobby").click();
  await expect(page.getByText("This evening")).toBeVisible();
  await shoot(page, "evening");
  await button(page, "Menu").click();
  await button(page, "My games").click();
  await expect(page.locator(".played")).toHaveCount(4);
  await shoot(page, "my-games", true);
  await page.locator(".played button").first().click();
  await expect(button(page, "Replay")).toBeVisible();
  await shoot(page, "result", true);
});
