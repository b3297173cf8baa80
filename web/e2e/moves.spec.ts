// Selecting, confirming, and the moves that the page makes for its player.
// The waits for DOUBLE_CLICK_MS are real, since no fake clock moves an event's timeStamp.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import type { Page } from "@playwright/test";
import { ServerMessageSchema } from "../src/gen/wizard/v1/server_pb";
import { DOUBLE_CLICK_MS } from "../src/session/outbox";
import { button, cards, confirmButton, expect, legalChoices, liveTable, makeMove, takeOver, test } from "./rig";
import { bidding, type Game, gameAt, Puppet } from "./rig/puppet";

const selected = (page: Page) => page.locator("[aria-pressed=true]");
const prompt = (page: Page) => page.locator(".prompt");
const leads = (game: Game) => game.legal_cards.length > 2 && game.trick.length === 0 && game.hand.length > 3;
const hold = () => true;

test("a double tap on a selected card plays it and selects no other, and a selection can be cleared", async ({
  server,
  device,
}) => {
  await server.start();
  const { host, others, game } = await gameAt(server, { people: ["Ann", "Ben"], bots: 1 }, leads);
  others[0]?.play(hold);
  const page = await takeOver(await device(), server, host);
  const card = cards(page).nth(1);
  for (const clear of [() => page.locator(".felt").tap(), () => page.keyboard.press("Escape")]) {
    await card.tap();
    await expect(selected(page)).toHaveCount(1);
    await clear();
    await expect(selected(page)).toHaveCount(0);
    await page.waitForTimeout(DOUBLE_CLICK_MS);
  }

  await card.tap();
  await page.waitForTimeout(DOUBLE_CLICK_MS);
  // The page's clock stands still, so that the two taps are one double tap however slow the machine is.
  await page.clock.pauseAt(Date.now() + 1000);
  await card.tap();
  await expect(cards(page)).toHaveCount(game.hand.length - 1);
  await card.tap({ force: true });
  await page.clock.resume();
  await expect(card).toBeEnabled();
  await expect(selected(page)).toHaveCount(0);
});

test("a tap that makes no move says why", async ({ server, device }) => {
  await server.start();
  const setting = { people: ["Ann", "Ben"], bots: 1 };
  const { host, others } = await gameAt(server, setting, (game) => game.round === 3 && bidding(game));
  const page = await takeOver(await device(), server, others[0] as Puppet);
  await cards(page).first().tap({ force: true });
  await expect(prompt(page)).toContainText("The bids come first");

  const ben = await Puppet.connect(server, others[0]?.token);
  ben.play();
  await host.playTo((game) => game.legal_cards.length > 0);
  await button(page, "Play here instead").click();
  await confirmButton(page).tap({ force: true });
  await expect(prompt(page)).toHaveText("Not your turn yetAnn is playing");
  await cards(page).first().tap();
  await expect(selected(page)).toHaveCount(1);
  await page.waitForTimeout(DOUBLE_CLICK_MS);
  await cards(page).first().tap();
  await expect(selected(page)).toHaveCount(0);
});

test("the turn limit is explained, and the selected move is made when it runs out", async ({ server, device }) => {
  await server.start();
  const setting = { people: ["Ann"], bots: 2, options: { turn_seconds: 600 } };
  const { host } = await gameAt(server, setting, (game) => game.round === 3 && bidding(game));
  const page = await device();
  await page.clock.install();
  await takeOver(page, server, host);
  await expect(page.getByRole("log")).toContainText("A turn has 600 s. Then your selected move is made");
  await button(page, "3").tap();
  await page.clock.fastForward(600_000);
  await expect(page.getByRole("region", { name: "Ann" }).getByRole("img", { name: "0 tricks of 3 bid" })).toBeVisible();
  await expect(page.getByRole("log")).toContainText("Time was up, so your selection was sent: bid 3");
  await expect(confirmButton(page)).not.toHaveText("Bid 3");
});

test("a player whose time runs out is warned, and then told what the bot did", async ({ server, device }) => {
  await server.start();
  const setting = { people: ["Ann", "Ben"], bots: 1, options: { turn_seconds: 3 } };
  const { host } = await gameAt(server, setting, bidding);
  const page = await takeOver(await device(), server, host);
  await expect(prompt(page)).toContainText("A bot is about to move");
  await expect(page.getByRole("log")).toContainText(/Your time ran out\. A bot made a move for you: (bid \d|[A-Z])/);
});

test("the turn clock does not follow the device's clock", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2, options: { turn_seconds: 3600 } }, bidding);
  const page = await device();
  await page.clock.install();
  await takeOver(page, server, host);
  const clock = page.getByRole("timer");
  for (const step of [1_800_000, -1_800_000]) {
    await page.clock.setSystemTime(Date.now() + step);
    await expect(clock).not.toHaveText((await clock.textContent()) ?? "");
    await expect(clock).toHaveText(/^5[6-9]:\d\d$/);
  }
});

test("a forced card is played for a player who wants that, and a choice is left to them", async ({
  server,
  device,
}) => {
  await server.start();
  const twoLeft = (game: Game) => game.hand.length === 2 && new Set(game.legal_cards).size === 2;
  const { host, game } = await gameAt(server, { people: ["Ann"], bots: 2 }, twoLeft);
  const page = await takeOver(await device(), server, host);
  await button(page, "Menu").click();
  await page.getByRole("switch", { name: "Play a forced card for me" }).click();
  await page.clock.install();
  await page.reload();
  await expect(legalChoices(page)).toHaveCount(2);
  await page.clock.runFor(2000);
  await expect(liveTable(page)).toHaveAttribute("data-seq", `${game.seq}`);

  await makeMove(page);
  await expect(page.getByRole("heading", { name: `Round ${game.round + 1} of 20` })).toBeVisible();
  await button(page, "Chat and log").click();
  await expect(page.getByRole("dialog")).toContainText("Played for you: ");
});

test("the menu says how many pauses are left, and when there are none", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  for (let used = 0; used < 4; used++) {
    for (const paused of [true, false]) {
      host.send(paused ? "pause_game" : "resume_game");
      await expect.poll(() => host.game).toMatchObject({ paused });
    }
  }
  const page = await takeOver(await device(), server, host);
  await button(page, "Menu").click();
  await button(page, "Pause 1 left").click();
  await button(page, "Resume").click();
  await button(page, "Menu").click();
  await expect(button(page, "Pause You have used all of yours")).toBeDisabled();
});

test("a covered player's title does not say that it is their turn", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann", "Ben", "Cy"] }, bidding);
  const page = await device();
  // The server lets others call in the stand-in only after a real minute, so its flag is set on the way.
  await page.routeWebSocket(/\/ws\?/, (socket) => {
    socket.connectToServer().onMessage((data) => {
      const message = fromBinary(ServerMessageSchema, data as Buffer);
      if (message.kind.case === "gameState") for (const seat of message.kind.value.seats) seat.standIn = true;
      socket.send(Buffer.from(toBinary(ServerMessageSchema, message)));
    });
  });
  await takeOver(page, server, host);
  await expect(button(page, "Take over")).toBeVisible();
  await expect(page).toHaveTitle("A bot is playing for you – Wizard");
});
