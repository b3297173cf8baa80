// The ways to a table: a code, an invitation, the list of open tables, and the way back to a seat.
import type { Page } from "@playwright/test";
import { button, cards, expect, expectAccessible, liveTable, makeMove, players, takeOver, test } from "./rig";
import { bidding, gameAt, gather, midTrick, type Puppet } from "./rig/puppet";

test("a code, then a pasted name, then Enter takes a seat at that table", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"] });
  const page = await device();
  await page.goto(server.url);
  await expect(button(page, "Join")).toBeEnabled();
  await page.getByLabel("Table code").fill(host.code);
  await page.getByLabel("Your name").fill("Ada\u200e");
  await page.keyboard.press("Enter");
  await expect(players(page).locator("bdi")).toHaveText(["Ann", "Ada"]);
});

test("an invitation to a table that is gone, full or playing says so at once", async ({ server, device }) => {
  await server.start();
  const full = (await gather(server, { people: ["Ann"], bots: 5 })).host;
  const running = (await gameAt(server, { people: ["Ben"], bots: 2 }, midTrick)).host;
  const page = await device();
  const expectNoInvitation = async (truth: string) => {
    await expect(page.getByText(truth)).toBeVisible();
    await expect(page.getByText("You are invited")).toBeHidden();
    await expect(page.getByRole("textbox")).toHaveCount(0);
  };

  await page.goto(`${server.url}#join=CCCCCC`);
  await expectNoInvitation("It may have expired");
  await expect(button(page, "Watch the game")).toBeHidden();
  await page.goto(`${server.url}#join=${full.code}`);
  await expectNoInvitation("This table is full");
  await expectAccessible(page);
  await button(page, "Watch the game").click();
  await expect(page.getByText("Waiting for Ann")).toBeVisible();

  await page.goto(`${server.url}#join=${running.code}`);
  await button(page, "Leave all the same").click();
  await expectNoInvitation("A game is under way");
  await button(page, "Watch the game").click();
  await expect(liveTable(page)).toContainText("You are watching");
  await page.reload();
  await expect(liveTable(page)).toContainText("You are watching");
  await expect(cards(page)).toHaveCount(0);
  server.command("admin", "close", running.code);
  await expect(page.getByText("Your table has closed")).toBeVisible();
});

test("a player in a game does not lose the seat to an invitation that is dead, or dies", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  const [dying, alive] = [await gather(server, { people: ["Ben"] }), await gather(server, { people: ["Cy"] })];
  const page = await takeOver(await device(), server, host);
  const expectDead = async () => {
    await expect(page.getByRole("dialog")).toContainText("There is no table with this code");
    await expect(button(page, /^Leave/)).toBeHidden();
    await button(page, "Stay").click();
  };

  await page.goto(`${server.url}#join=CCCCCC`);
  await expectDead();
  await page.goto(`${server.url}#join=${dying.host.code}`);
  const leave = await button(page, "Leave and join").elementHandle();
  await leave?.waitForElementState("enabled");
  await dying.host.request("leave_lobby");
  await leave?.evaluate((element: HTMLElement) => element.isConnected && element.click());
  await expectDead();
  await makeMove(page);

  await page.goto(`${server.url}#join=${alive.host.code}`);
  await button(page, "Leave and join").click();
  await expect(page.getByRole("heading", { name: "You are invited" })).toContainText(alive.host.code);
});

test("a stranger joins an open table with one tap, and a hidden page asks for no list", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"], bots: 1, options: { rounds: 5 } });
  await gather(server, { people: ["Private"] });
  const ann = await takeOver(await device(), server, host);
  await ann.getByRole("switch", { name: "Open to strangers" }).click();
  await expect(ann.getByRole("switch", { name: "Open to strangers" })).toBeChecked();

  const page = await device();
  await page.clock.install();
  await page.addInitScript(() => {
    // A request for the list begins with the tag of field 24.
    const lists = { asked: 0, hidden: false };
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data: Uint8Array<ArrayBuffer>) {
      if (data[0] === 0xc2 && data[1] === 0x01) lists.asked++;
      send.call(this, data);
    };
    Object.defineProperty(document, "hidden", { get: () => lists.hidden });
    Object.assign(window, { lists });
  });
  const list = page.getByRole("list", { name: "Open tables" });
  await expect(async () => {
    await page.goto(server.url);
    await expect(list).toBeVisible({ timeout: 3000 });
  }).toPass();
  await expect(list.getByRole("listitem")).toHaveText([/Ann2 of 6 seats taken · 1 bot · 5 rounds/]);
  await expectAccessible(page);

  await page.evaluate("lists.hidden = true; lists.asked = 0");
  await page.clock.fastForward("01:00");
  expect(await page.evaluate("lists.asked")).toBe(0);
  await page.evaluate("lists.hidden = false; document.dispatchEvent(new Event('visibilitychange'))");
  await expect.poll(() => page.evaluate("lists.asked")).toBeGreaterThan(0);

  await button(page, "Join Ann").tap();
  await expect(players(ann)).toContainText("Guest");
});

async function answerClaim(page: Page, name: string, answer: string): Promise<void> {
  await expect(page.locator(".claim")).toContainText(`Somebody asks for ${name}’s seat`);
  await button(page, "Answer").click();
  await button(page, answer).click();
}

test("a player whose phone has died asks for the seat from the invitation, and the host decides", async ({
  server,
  device,
}) => {
  await server.start();
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben", "Cy"] }, bidding);
  const [ben, cy] = others as [Puppet, Puppet];
  const [ann, cyPage] = [await takeOver(await device(), server, host), await takeOver(await device(), server, cy)];
  const page = await device();
  await page.goto(`${server.url}#join=${host.code}`);
  await expect(page.getByText("Is one of these seats yours?")).toBeVisible();
  ben.close();

  await button(page, "I am Ben").click();
  await expect(button(ann, "Answer")).toBeVisible();
  await expect(button(cyPage, "Answer")).toBeHidden();
  await expectAccessible(page);
  await expectAccessible(ann);
  await button(page, "Stop asking").click();
  await expect(button(ann, "Answer")).toBeHidden();

  await button(page, "I am Ben").click();
  await answerClaim(ann, "Ben", "No");
  await expect(page.getByText("The table has said no")).toBeVisible();
  await expect(cards(page)).toHaveCount(0);

  await button(page, "I am Ben").click();
  await answerClaim(ann, "Ben", "Yes, give them the seat");
  await expect(cards(page)).toHaveCount(1);
  await page.reload();
  await expect(page.locator(".mine")).toContainText("Ben");
  await cyPage.evaluate(() => localStorage.clear());
  await cyPage.goto("about:blank");
  await cyPage.goto(`${server.url}#seat=${ben.token}`);
  await expect(cyPage.getByText("holds no seat any more")).toBeVisible();
});

test("in the lobby another player lets the host back in, who had been left to watch", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gather(server, { people: ["Ann", "Ben"] });
  const ben = await takeOver(await device(), server, others[0] as Puppet);
  host.close();
  const page = await device();
  await page.goto(`${server.url}#watch=${host.code}`);
  await button(page, "Menu").click();
  await button(page, "Ask for my seat back").click();
  await button(page, "I am Ann").click();
  await answerClaim(ben, "Ann", "Yes, give them the seat");
  await expect(players(page).getByRole("listitem").first()).toContainText("AnnHere · Host · you");
});
