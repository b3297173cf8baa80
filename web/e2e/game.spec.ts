import { readFileSync } from "node:fs";
import { DOUBLE_CLICK_MS } from "../src/session/outbox";
import {
  button,
  cards,
  confirmButton,
  DESKTOP,
  expect,
  legalChoices,
  liveTable,
  playToTheEnd,
  ranking,
  recordTexts,
  takeOver,
  test,
} from "./rig";
import { bidding, gameAt, gather } from "./rig/puppet";

test("two people and a bot play from the invite link to a rematch, on plain HTTP under a base path", async ({
  server,
  device,
}) => {
  await server.start({ BASE_PATH: "/games/wizard", TRICK_PAUSE: "0.2" });
  const [ann, ben] = [await device(DESKTOP), await device()];
  await ann.goto(server.url.slice(0, -1));
  expect(await ann.evaluate(() => isSecureContext)).toBe(false);
  await ann.getByLabel("Your name").fill("Ann");
  await button(ann, "Create a table").click();
  await button(ann, "Copy link").click();
  await expect(button(ann, "Copied")).toBeVisible();

  await ben.goto(await ann.getByLabel("Invite link").inputValue());
  await expect(ben.getByRole("textbox")).toHaveCount(1);
  await ben.getByLabel("Your name").fill("Ben");
  await button(ben, "Take a seat").click();
  await expect(ann.getByRole("list", { name: "Players" })).toContainText("BenHere");
  await ann.getByLabel("Strength of the next bot").selectOption("beginner");
  await button(ann, "Add a bot").dblclick();
  await ann.getByLabel("Rounds").selectOption("3");
  for (const page of [ann, ben]) await page.getByText("More rules").click();
  await ann.getByRole("switch", { name: /^Hidden bids/ }).click();
  await expect(ben.getByRole("switch", { name: /^Hidden bids/ })).toBeChecked();
  await ann.getByRole("switch", { name: /^Uneven bids/ }).click();
  await expect(ben.getByRole("switch", { name: /^Hidden bids/ })).not.toBeChecked();
  await expect(ben.getByRole("list", { name: "Players" }).getByRole("listitem")).toHaveText([
    /Ann/,
    /Ben/,
    /Bot · Easy/,
  ]);
  await button(ann, "Start the game").click();

  await Promise.all([playToTheEnd(ann), playToTheEnd(ben)]);
  await expect(ranking(ben)).toHaveText((await ranking(ann).textContent()) ?? "");
  await expect(ann.locator(".chart polyline")).toHaveCount(3);

  await button(ben, "Back to the lobby").click();
  await expect(ben.getByText("Waiting for Ann")).toBeVisible();
  const [download] = await Promise.all([
    ann.waitForEvent("download"),
    ann.getByRole("link", { name: "Download the record" }).click(),
  ]);
  const record = await download.path();
  expect(readFileSync(record, "utf8").trim().split("\n")).toHaveLength(3);
  const replayed = server.command("replay", "--json", record).trim().split("\n");
  const annsScore = replayed.reduce((sum, line) => sum + JSON.parse(line).scores[0], 0);
  await expect(ranking(ann).getByRole("listitem").filter({ hasText: "Ann" }).locator("strong")).toHaveText(
    `${annsScore}`.replace("-", "−"),
  );

  await button(ann, "Rematch").click();
  for (const page of [ann, ben]) await expect(page.getByRole("heading", { name: "Round 1 of 3" })).toBeVisible();
});

test("one click starts a game against bots, in the browser's language", async ({ server, device }) => {
  await server.start();
  const page = await device({ locale: "de-AT" });
  await page.goto(server.url);
  await button(page, "Gegen Bots spielen").dblclick();
  await expect(page.getByRole("heading", { name: "Runde 1 von 15" })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  await expect(page).toHaveTitle(/Du bist dran/);
  await button(page, "Menü").click();
  await button(page, "Tisch verlassen").click();
  await expect(page.getByText("Ein Bot übernimmt")).toBeVisible();
  await button(page, "Tisch verlassen").click();
  await expect(button(page, "Tisch eröffnen")).toBeVisible();
});

test("markup in a name stays text", async ({ server, device }) => {
  await server.start();
  const name = "<img src=x onerror=a()>";
  const { host } = await gather(server, { people: ["<b>Ann</b>"], bots: 1, options: { rounds: 1 } });
  const page = await device(DESKTOP);
  const expectText = async (where: string) => {
    for (const text of [name, "<b>Ann</b>"])
      await expect(page.locator(where).getByText(text, { exact: true })).toBeVisible();
    await expect(page.locator("img")).toHaveCount(0);
  };
  await page.goto(server.url);
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel("Table code").fill(` ${host.code.toLowerCase().replace(/.../, "$&-")} `);
  await button(page, "Join").click();
  await expectText(".roster");
  host.play();
  host.send("start_game");
  await expectText(".table");
  await playToTheEnd(page);
  await expectText(".ranking");
  await button(page, "Score pad").click();
  await expectText("dialog");
});

test("a button is off for as long as its click would be ignored", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"], bots: 5 });
  const page = await device();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(server.url);
  await page.getByLabel("Your name").fill("Cy");
  await page.getByLabel("Table code").fill(host.code);
  await button(page, "Join").click();
  await expect(page.getByText("This table is full")).toBeVisible();
  await page.clock.runFor(DOUBLE_CLICK_MS);
  await button(page, "Watch the game").click();
  await button(page, "Menu").click();
  await button(page, "Leave the table").click();
  await page.getByLabel("Table code").fill(host.code);
  await button(page, "Join").click();
  await expect(button(page, "Watch the game")).toBeDisabled();
  await page.clock.runFor(DOUBLE_CLICK_MS);
  await button(page, "Watch the game").click();
  await expect(page.getByText("Waiting for Ann")).toBeVisible();
});

test("an illegal card gives its reason, and a double click plays one card at most", async ({ server, device }) => {
  await server.start();
  const { host, game } = await gameAt(
    server,
    { people: ["Ann"], bots: 2 },
    ({ legal_cards, hand }) => legal_cards.length > 0 && hand.length > 3 && legal_cards.length < new Set(hand).size,
  );
  const page = await takeOver(await device(DESKTOP), server, host);

  await expect(legalChoices(page)).toHaveCount(game.hand.filter((card) => game.legal_cards.includes(card)).length);
  await page.locator(".hand [data-legal=false]").first().click();
  await expect(page.getByRole("alert").getByText("you must follow suit")).toBeVisible();
  await expect(confirmButton(page)).toBeDisabled();

  await legalChoices(page).first().dblclick();
  await expect(confirmButton(page)).toBeEnabled();
  await expect(cards(page)).toHaveCount(game.hand.length);
  await confirmButton(page).click({ clickCount: 3 });
  await expect(cards(page)).toHaveCount(game.hand.length - 1);
  await legalChoices(page).first().click();
  await expect(confirmButton(page)).toBeEnabled();
  await expect(cards(page)).toHaveCount(game.hand.length - 1);

  // A double click on a card that was selected a while ago plays that card, and not its neighbour too.
  await page.waitForTimeout(DOUBLE_CLICK_MS);
  await legalChoices(page).first().dblclick();
  await expect(cards(page)).toHaveCount(game.hand.length - 2);
  await expect(legalChoices(page).first()).toBeVisible();
  await expect(cards(page)).toHaveCount(game.hand.length - 2);
});

test("the table shows the clock, a pause, and who is away and covered", async ({ server, device }) => {
  await server.start({ STAND_IN_AFTER: "0.5" });
  const { host, others } = await gameAt(
    server,
    { people: ["Ann", "Ben"], bots: 1, options: { turn_seconds: 3600 } },
    bidding,
  );
  const page = await takeOver(await device(), server, host);
  await expect(page.getByRole("region", { name: "Ann" }).getByRole("timer")).toHaveText(/^59:\d\d$/);
  await expect(page.getByRole("img", { name: "Dealer" })).toHaveCount(1);
  await button(page, "Menu").click();
  await button(page, /^Pause/).click();
  await expect(liveTable(page)).toContainText("The game is paused");
  await expect(page).toHaveTitle("Wizard");
  await button(page, "Resume").click();
  await expect(legalChoices(page).first()).toBeVisible();
  others[0]?.close();
  await expect(page.getByRole("region", { name: "Ben" })).toContainText("Away Bot covers");
});

test("after a minute on one turn, the others are offered the stand-in", async ({ server, device }) => {
  await server.start();
  const { others } = await gameAt(server, { people: ["Ann", "Ben"], bots: 1 }, bidding);
  const page = await device();
  await page.clock.install();
  for (const ben of others) await takeOver(page, server, ben);
  await expect(liveTable(page)).toContainText("Ann is bidding");
  await expect(button(page, "Let a bot play for Ann")).toBeHidden();
  await page.clock.fastForward(61_000);
  const toasts = await recordTexts(page, ".toast-slot");
  await button(page, "Let a bot play for Ann").click();
  // The server's own clock has not moved, and its answer shows that it was asked about the right seat.
  await expect.poll(toasts).toContain("A player has a minute for a turn");
});
