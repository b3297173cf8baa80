import type { Page } from "@playwright/test";
import {
  button,
  cards,
  confirmButton,
  expect,
  expectAccessible,
  liveTable,
  makeMove,
  playToTheEnd,
  ranking,
  recordTexts,
  takeOver,
  test,
} from "./rig";
import { bidding, type Game, gameAt, gather, midTrick, Puppet } from "./rig/puppet";

const special_cards = ["dragon", "fairy", "bomb", "werewolf", "juggler", "cloud", "shapeshifter"];
const CORNER = { position: { x: 12, y: 16 } };

const caption = (page: Page) => page.locator(".caption p:visible");
const rule = (page: Page, name: string) => page.getByRole("switch", { name: new RegExp(`^${name}`) });

test("a game with all seven cards goes on through a restart while cards are being passed", async ({
  server,
  device,
}) => {
  await server.start();
  // The puppet plays game after game until it is asked to pass a card, and another seat has picked already.
  const setting = { people: ["Ann"], bots: 2, options: { special_cards, quick: true, rounds: 3 } };
  const { host, game } = await gameAt(server, setting, ({ seats }) => seats.some(({ picked }) => picked));
  const page = await takeOver(await device(), server, host);
  await expect(caption(page)).toContainText("After the Juggler, all pass a card on. Yours goes to");
  await expectAccessible(page);
  await cards(page).first().tap(CORNER);
  const picked = (await cards(page).first().getAttribute("aria-label"))?.split(",")[0];

  await server.stop("SIGKILL");
  await expect(liveTable(page)).toHaveCount(0);
  await server.start();
  await expect(liveTable(page)).toHaveAttribute("data-seq", `${game.seq}`);
  await expect(page.getByRole("img", { name: "Has picked a card" })).toHaveCount(
    game.seats.filter(({ picked }) => picked).length,
  );

  const said = await recordTexts(page, "[role=log]");
  await button(page, "Pass").tap();
  await expect.poll(said).toContain(`You passed on: ${picked}. From`);
  await expect(cards(page).and(page.getByLabel("passed to you"))).toHaveCount(1);
  await expect(cards(page)).toHaveCount(game.hand.length);
  await playToTheEnd(page);
  await expect(ranking(page).getByRole("listitem")).toHaveCount(3);
});

test("each choice of a special card is made on a phone", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"], bots: 2, options: { special_cards, quick: true } });
  host.send("start_game");
  /** A puppet plays the seat up to such a turn. Each gets a new device, which has missed no game. */
  const reach = async (turn: (game: Game) => boolean) => {
    const game = await (await Puppet.connect(server, host.token)).playTo(turn);
    const page = await takeOver(await device(), server, host);
    return { page, game, said: await recordTexts(page, "[role=log]") };
  };

  await test.step("the Juggler's suit, with the trick in view", async () => {
    const { page, said } = await reach((game) => midTrick(game) && game.legal_cards.includes("juggler"));
    await button(page, "Juggler, 7½").tap(CORNER);
    await expect(caption(page)).toHaveText(/^Juggler: 7½ of a suit of your choice/);
    await expect(confirmButton(page)).toBeDisabled();
    const pad = await page.getByRole("toolbar", { name: "Juggler: Choose its suit" }).boundingBox();
    const led = await page.locator(".trick li").first().boundingBox();
    expect(pad?.y).toBeGreaterThan((led?.y ?? Number.NaN) + (led?.height ?? 0));
    await expectAccessible(page);
    await button(page, "Green").tap();
    await button(page, "Play").tap();
    await expect.poll(said).toContain("Ann plays Juggler as Green");
  });

  await test.step("the Shapeshifter, by keyboard", async () => {
    const { page, said } = await reach((game) => game.phase === "playing" && game.legal_cards.includes("shapeshifter"));
    await button(page, "Shapeshifter").press("Enter");
    await expect(page.locator(".pad").getByRole("button", { name: "Wizard" })).toBeFocused();
    for (const key of ["ArrowRight", "Enter", "Enter"]) await page.keyboard.press(key);
    await expect.poll(said).toContain("Ann plays Shapeshifter as Jester");
  });

  await test.step("the Werewolf's trump", async () => {
    const { page } = await reach((game) => game.legal_suits.includes("none"));
    await expect(caption(page)).toContainText("You had the Werewolf, took the turned card");
    await button(page, "Ask the coach for a hint").tap();
    await expect(caption(page)).toHaveText(/^The coach’s choice: (no|\w+ as) trump\./);
    await button(page, "Werewolf: what it does").tap();
    await expect(caption(page)).toHaveText(/^Werewolf: Its holder swaps it/);
    await button(page, /^No trump/).tap();
    await button(page, "Choose").tap();
    await expect(page.getByRole("region", { name: "Trump" })).toContainText("None");
  });

  await test.step("the bid after the Cloud", async () => {
    const { page, game, said } = await reach((game) => game.phase === "changing_bid" && game.hand.length > 0);
    await expect(caption(page)).toContainText("You took the Cloud");
    await expect(page.locator(".bids button")).toHaveText(game.legal_bids.map(String));
    await makeMove(page);
    await expect.poll(said).toContain(`The Cloud changed your bid to ${game.legal_bids[0]}.`);
  });
});

test("a preset sets the rules, and a rule switches off those that it names", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gather(server, { people: ["Ann", "Ben"], bots: 1 });
  const ann = await takeOver(await device(), server, host);
  const ben = await takeOver(await device({ locale: "de-DE" }), server, others[0] as Puppet);
  await expect(button(ann, "Classic")).toHaveAttribute("aria-pressed", "true");
  await button(ann, "Anniversary").tap();
  await expect(button(ben, "Jubiläum")).toHaveAttribute("aria-pressed", "true");

  await ann.getByText("More rules").tap();
  await expectAccessible(ann);
  await rule(ann, "Dragon and Fairy").tap();
  await expect(ben.locator("summary small")).toHaveText("Bombe · Werwolf · Jongleur · Wolke · Gestaltwandler");
  await expect(ben.locator(".presets [aria-pressed=true]")).toHaveCount(0);

  await rule(ann, "Canadian rule").tap();
  await rule(ann, "Quick game").tap();
  await expect(rule(ann, "Secret bids")).toContainText("Switches off: Uneven bids, Canadian rule.");
  await rule(ann, "Secret bids").tap();
  await expect(ben.locator("summary small")).toContainText("Schnelles Spiel · Geheime Ansage · Bombe");

  await button(ann, "Tournament").tap();
  await expect(ben.locator("summary small")).toHaveText("Turnierrunden");
  await expect(ann.getByText("3 players, 10 rounds")).toBeVisible();
  const guest = await device();
  await guest.goto(`${server.url}#join=${host.code}`);
  await expect(guest.getByText("Tournament rounds")).toBeVisible();
});

test("a card on the forehead and secret bids stay unseen, and a tournament has places", async ({ server, device }) => {
  await server.start();
  const options = { forehead: true, secret_bids: true, tournament: true };
  const { host } = await gameAt(server, { people: ["Ann"], bots: 3, options }, bidding);
  const page = await takeOver(await device(), server, host);
  await expect(page.getByRole("list", { name: "The others’ cards" }).getByRole("img")).toHaveCount(3);
  await expect(page.getByRole("img", { name: "Your card, which only the others see" })).toBeVisible();
  await expect(cards(page)).toHaveCount(0);
  await expectAccessible(page);

  await makeMove(page);
  await expect(cards(page)).toHaveCount(1);
  await expect(page.locator(".others .tally")).toHaveText(["0/?", "0/?", "0/?"]);
  await makeMove(page);
  await button(page, "Score pad").tap();
  await expect(page.getByRole("row", { name: /^Place/ }).getByRole("cell")).toHaveText(Array(4).fill(/^\d\.\d exact$/));
});
