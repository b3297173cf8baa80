import type { Page } from "@playwright/test";
import {
  button,
  cards,
  confirmButton,
  expect,
  expectAccessible,
  legalChoices,
  liveTable,
  makeMove,
  recordTexts,
  takeOver,
  test,
} from "./rig";
import { binaries } from "./rig/build";
import { gameAt, gather, midTrick, Puppet } from "./rig/puppet";
import type { Server } from "./rig/server";

/** Seats a page in the middle of a trick, at its own turn. */
async function inMidTrick(server: Server, page: Page) {
  const { host, game } = await gameAt(
    server,
    { people: ["Ann"], bots: 2 },
    (game) => midTrick(game) && game.hand.length >= 3,
  );
  await takeOver(page, server, host);
  const table = () =>
    page.locator(".felt .card[aria-label], .hand button").evaluateAll((all) => all.map((one) => one.ariaLabel));
  const before = await table();
  expect(before.length).toBe(game.hand.length + game.trick.length + 1);
  const expectSameTable = async () => {
    await expect(liveTable(page)).toHaveAttribute("data-seq", `${game.seq}`);
    expect(await table()).toEqual(before);
  };
  return { game, expectSameTable };
}

const banner = (page: Page) => page.locator(".banner");

test("a reload, and a server that is killed and started again, return to the same trick", async ({
  server,
  device,
}) => {
  await server.start();
  const page = await device();
  const { expectSameTable } = await inMidTrick(server, page);
  expect(page.url()).not.toContain("#seat");
  await page.reload();
  await expectSameTable();

  await server.stop("SIGKILL");
  await expect(banner(page)).toContainText("No connection");
  await expect(liveTable(page)).toBeHidden();
  await expect(page).toHaveTitle("Wizard");
  await server.start();
  await expectSameTable();
  await expect(banner(page)).toBeHidden();
  await makeMove(page);
});

test("a dropped network is noticed within seconds, and the move that it swallowed is made once", async ({
  server,
  device,
}) => {
  await server.start();
  const page = await device();
  const { game } = await inMidTrick(server, page);
  await legalChoices(page).first().click();
  await expect(confirmButton(page)).toBeEnabled();
  server.dropNetwork();
  await confirmButton(page).dispatchEvent("click");
  await expect(banner(page)).toContainText("No connection", { timeout: 12_000 });
  await expect(liveTable(page)).toBeHidden();
  await expect(cards(page)).toHaveCount(game.hand.length);

  await page.waitForEvent("websocket");
  server.restoreNetwork();
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await expect(cards(page)).toHaveCount(game.hand.length - 1);
  await expect(legalChoices(page).first()).toBeVisible();
  await expect(cards(page)).toHaveCount(game.hand.length - 1);
});

test("after an upgrade an old tab reloads into its seat, even with storage blocked", async ({ server, device }) => {
  await server.start();
  const page = await device();
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    }),
  );
  const { expectSameTable } = await inMidTrick(server, page);
  const banners = await recordTexts(page, ".banner-slot");
  await server.stop("SIGTERM");
  await expect.poll(banners).toContain("The server is restarting");
  await server.start({}, binaries.upgraded);
  await expect(page.locator("body[data-upgraded]")).toBeAttached();
  await expectSameTable();
  expect(page.url()).not.toContain("#seat");
});

test("a second tab or a personal link takes the seat, and the first tab says so and stops", async ({
  server,
  device,
}) => {
  await server.start();
  const first = await device();
  await first.clock.install();
  const { expectSameTable } = await inMidTrick(server, first);
  let sockets = 0;
  first.on("websocket", () => sockets++);

  const second = await first.context().newPage();
  await second.goto(server.url);
  await expect(liveTable(second)).toBeVisible();
  await expect(first.getByText("You are playing somewhere else")).toBeVisible();
  await expectAccessible(first);
  await first.evaluate(() => dispatchEvent(new Event("online")));
  await button(second, "Menu").click();
  await button(second, "Move to another device").click();
  const personalLink = await second.getByLabel("Personal link").inputValue();

  const other = await device();
  await other.goto(personalLink);
  await expect(legalChoices(other).first()).toBeVisible();
  await expect(second.getByText("You are playing somewhere else")).toBeVisible();
  await first.clock.fastForward("05:00");
  expect(sockets).toBe(0);
  await button(first, "Play here instead").click();
  await expectSameTable();
});

test("a personal link asks before it costs the seat that the browser has", async ({ server, device }) => {
  await server.start();
  const [ann, ben] = [await gather(server, { people: ["Ann"] }), await gather(server, { people: ["Ben"] })];
  const page = await takeOver(await device(), server, ann.host);
  const players = page.getByRole("list", { name: "Players" });
  const answerLink = async (answer: string) => {
    await page.goto(`${server.url}#seat=${ben.host.token}`);
    await expect(page.getByRole("dialog")).toContainText("gives up any seat");
    await button(page, answer).click();
  };
  await answerLink("Stay");
  await page.reload();
  await expect(players).toContainText("Ann");
  await answerLink("Take the other seat");
  await expect(players).toContainText("Ben");
});

test("a server that starts no games disables Create and Start, and changes nothing else", async ({
  server,
  device,
}) => {
  await server.start({ MAX_ACTIVE_GAMES: "1" });
  const { host } = await gather(server, { people: ["Ann"], bots: 2 });
  const [newcomer, ann] = [await device(), await takeOver(await device(), server, host)];
  await newcomer.goto(server.url);
  await expect(button(newcomer, "Create a table")).toBeEnabled();
  const player = await device();
  await inMidTrick(server, player);

  await expect(newcomer.getByText("The server is busy and starts no new games")).toBeVisible();
  await expect(button(newcomer, "Create a table")).toBeDisabled();
  await expect(button(newcomer, "Play against bots")).toBeDisabled();
  await expectAccessible(newcomer);
  await expect(ann.getByText("The server is busy and starts no new games")).toBeVisible();
  await expect(button(ann, "The server is busy")).toBeDisabled();
  await newcomer.getByLabel("Your name").fill("Ben");
  await newcomer.getByLabel("Table code").fill(host.code);
  await button(newcomer, "Join").click();
  await expect(ann.getByRole("list", { name: "Players" })).toContainText("Ben");
  await expect(player.getByText("busy")).toHaveCount(0);
  await makeMove(player);

  await button(player, "Menu").click();
  await button(player, "Leave the table").click();
  await button(player, "Leave the table").click();
  await button(ann, "Start the game").click();
  await expect(liveTable(newcomer)).toBeVisible();
});

test("a full server brings a red banner and slow retries, and the token is kept", async ({ server, device }) => {
  await server.start({ MAX_CONNECTIONS: "1" });
  const page = await device();
  await page.clock.install();
  const storage = () => page.evaluate(() => JSON.stringify(localStorage));
  await page.goto(server.url);
  await expect(button(page, "Create a table")).toBeEnabled();
  const stored = await storage();
  expect(stored).toContain("token");
  await page.goto("about:blank");
  let occupant: Puppet | undefined;
  await expect(async () => {
    occupant = await Puppet.connect(server);
  }).toPass();

  const announcedWait = async () => Number(/in (\d+) s/.exec((await banner(page).textContent()) ?? "")?.[1]);
  await page.goto(server.url);
  await expect(banner(page)).toContainText("The server is full");
  await expect(banner(page)).toHaveCSS("background-color", "rgb(184, 29, 46)");
  await expect(button(page, "Create a table")).toBeDisabled();
  expect(await announcedWait()).toBeLessThanOrEqual(18);
  await page.clock.fastForward(18_000);
  await expect.poll(announcedWait).toBeGreaterThan(18);
  await expectAccessible(page);

  occupant?.close();
  await expect(async () => {
    await page.clock.fastForward(72_000);
    await expect(button(page, "Create a table")).toBeEnabled({ timeout: 3000 });
  }).toPass();
  expect(await storage()).toBe(stored);
});

test("too many messages bring a toast on the start page, in the lobby and at the table", async ({ server, device }) => {
  await server.start();
  const lobby = (await gather(server, { people: ["Ann"] })).host;
  const table = (await gameAt(server, { people: ["Ben"], bots: 2 }, midTrick)).host;
  await server.stop("SIGKILL");
  // The hello spends the only token, and so whatever follows is too much.
  await server.start({ MESSAGE_RATE: "0.01", MESSAGE_BURST: "1" });
  for (const link of [`#watch=${lobby.code}`, `#seat=${lobby.token}`, `#seat=${table.token}`]) {
    const page = await device();
    await page.goto(server.url + link);
    await expect(page.getByRole("alert").getByText("Please slow down")).toBeVisible();
    await page.close();
  }
});

test("a password is asked for where the server needs one, and a bad name is explained", async ({ server, device }) => {
  await server.start({ CREATE_PASSWORD: "open sesame" });
  const page = await device();
  await page.goto(server.url);
  const create = async (name: string, password: string) => {
    await page.getByLabel("Your name").fill(name);
    await page.getByLabel("Password").fill(password);
    await button(page, "Create a table").click();
  };
  await create(" ", "");
  await expect(page.getByText("Enter a name first")).toBeVisible();
  await create("Ann", "barley");
  await expect(page.getByText("That is not the password")).toBeVisible();
  await create("A".repeat(25), "open sesame");
  await expect(page.getByText("That name is too long")).toBeVisible();
  await create("Ann", "open sesame ");
  await expect(page.getByLabel("Invite link")).toBeVisible();
});
