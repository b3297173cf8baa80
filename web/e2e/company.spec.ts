// Notices, their log, and chat.
import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, liveTable, recordTexts, takeOver, test } from "./rig";
import { bidding, gameAt, gather, Puppet } from "./rig/puppet";

const passing = (page: Page) => page.locator(".passing");
const spoken = (page: Page) => page.locator("[role=log][aria-live]");
const log = (page: Page) => page.getByRole("log", { name: "What happened" });
const openLog = (page: Page) => button(page, /^Chat and log/).click();

test("what happens in the lobby passes in a line, is spoken, and stays in the log", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gather(server, { people: ["Ann", "Ben"] });
  const page = await takeOver(await device(), server, others[0] as Puppet);
  const passed = await recordTexts(page, ".passing");
  await (await Puppet.connect(server)).enter("<b>Cy</b>", host.code);
  await expect.poll(passed).toContain("<b>Cy</b> has joined");
  await expect(passing(page)).toBeEmpty();

  host.send("remove_seat", { seat: 2 });
  await expect(spoken(page)).toContainText("<b>Cy</b> was removed by the host");
  host.send("leave_lobby");
  await expect.poll(passed).toContain("You are now the host");
  await openLog(page);
  await expect(log(page)).toContainText(/has joined.*was removed.*Ann has left.*You are now the host/);
});

test("a pause names its player, and a seat that a bot took is marked to the end", async ({ server, device }) => {
  await server.start();
  const setting = { people: ["Ann", "Ben", "Cy"], options: { rounds: 2, uneven_bids: true, pace: "fast" } };
  const { host, others } = await gameAt(server, setting, bidding);
  const [ben, cy] = others as [Puppet, Puppet];
  const page = await takeOver(await device(), server, host);
  const passed = await recordTexts(page, ".passing");
  ben.send("pause_game");
  await expect.poll(passed).toContain("Ben has paused the game");
  cy.send("resume_game");
  await expect.poll(passed).toContain("Cy has resumed the game");
  ben.send("leave_lobby");
  await expect(page.getByRole("region", { name: "Ben" })).toContainText("Left Bot plays");

  await button(page, "Menu").click();
  await button(page, "House rules").click();
  await expect(page.getByRole("dialog", { name: "House rules" }).getByRole("listitem")).toHaveText([
    /Rounds\s*2/,
    /No limit/,
    /Pace\s*Fast/,
    /Uneven bids/,
  ]);
  await expectAccessible(page);

  (await Puppet.connect(server, host.token)).play();
  await expect.poll(() => cy.game?.phase).toBe("finished");
  await button(page, "Play here instead").click();
  await expect(page.getByRole("listitem").filter({ hasText: "a bot played on" })).toHaveText([/Ben/]);
  const passedAtTheEnd = await recordTexts(page, ".passing");
  cy.send("chat", { text: "Well played" });
  await expect.poll(passedAtTheEnd).toContain("Cy Well played");
});

test("a player who returns hears what a bot did meanwhile", async ({ server, device }) => {
  await server.start({ STAND_IN_AFTER: "0.2" });
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben"], bots: 1 }, bidding);
  const ben = others[0] as Puppet;
  const ann = await takeOver(await device(), server, host);
  ben.close();
  const annsPuppet = await Puppet.connect(server, host.token);
  await annsPuppet.playTo((game) => game.round === 3);
  await button(ann, "Play here instead").click();

  const page = await takeOver(await device(), server, ben);
  const told = /You are back\. A bot made \d+ moves for you: .*bid \d, \w+/;
  await expect(spoken(page)).toContainText(told);
  await openLog(page);
  await expect(log(page)).toContainText(told);
  await expect(spoken(ann)).toContainText("Ben is back");
  await expect(spoken(ann)).not.toContainText("moves for you");
});

test("a watcher is told so, cannot chat, and sees when the table stands still", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"], bots: 2 });
  const page = await device();
  await page.goto(`${server.url}#watch=${host.code}`);
  await expect(page.getByText("You are watching")).toBeVisible();
  host.send("start_game");
  await expect(liveTable(page)).toContainText("You are watching");
  await openLog(page);
  await expect(page.getByRole("dialog")).toContainText("Only the players can write.");
  await expect(page.getByRole("textbox")).toHaveCount(0);
  await button(page, "Close").click();

  host.close();
  await expect(liveTable(page)).toContainText("No player is connected");
  await Puppet.connect(server, host.token);
  await expect(liveTable(page)).not.toContainText("No player is connected");
});

test("chat is text, has reactions, and comes back quietly after a reload", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben"], bots: 1 }, bidding);
  const ann = await takeOver(await device(), server, host);
  const ben = await takeOver(await device(), server, others[0] as Puppet);
  const passed = await recordTexts(ben, ".passing");
  const markup = "<img src=x> https://example.org";

  await openLog(ann);
  const field = ann.getByRole("textbox", { name: "Message" });
  await field.fill("🇩🇪".repeat(302));
  await expect(ann.getByRole("dialog")).toContainText("up to 300 characters. This one has 2 more.");
  await field.fill(` ${markup} `);
  await button(ann, "Your turn: back to the table").click();
  await openLog(ann);
  await field.press("Enter");
  await expect(log(ann)).toContainText(`Ann ${markup}`);
  await expect(field).toBeEmpty();
  await expectAccessible(ann);
  await button(ann, "Applause").click();
  await expect(ann.getByRole("dialog")).toBeHidden();

  await expect.poll(passed).toContain("Ann 👏");
  await expect(spoken(ben)).toContainText(`Ann: ${markup}`);
  await button(ben, "Chat and log, 2 unread").click();
  await expect(ben.locator("img, dialog a")).toHaveCount(0);

  await ben.reload();
  await expect(liveTable(ben)).toBeVisible();
  await button(ben, "Chat and log").click();
  await expect(log(ben).locator(".said")).toHaveText([markup, "👏"]);
  await expect(spoken(ben)).not.toContainText("👏");
});

test("a muted player is neither shown nor spoken, also after a reload", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gather(server, { people: ["Ann", "Ben", "Cy"] });
  const [ben, cy] = others as [Puppet, Puppet];
  const page = await takeOver(await device(), server, host);
  const mute = async () => {
    await page.getByText("Mute a player").click();
    await page.getByRole("switch", { name: "Mute Ben" }).click();
  };
  await openLog(page);
  await mute();
  await page.reload();
  await expect(page.locator("main[data-live=true]")).toBeVisible();
  const passed = await recordTexts(page, ".passing");
  ben.send("chat", { text: "noise" });
  cy.send("chat", { text: "hello" });
  await expect.poll(passed).toContain("Cy hello");
  expect(`${await passed()} ${await spoken(page).textContent()}`).not.toContain("noise");

  await button(page, "Chat and log, 1 unread").click();
  await expect(log(page).locator(".said")).toHaveText(["hello"]);
  await mute();
  await expect(log(page)).toContainText("Ben noise");
});

test("a line that is refused stays in the field, with the reason", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann"] });
  const page = await takeOver(await device(), server, host);
  await openLog(page);
  const field = page.getByRole("textbox", { name: "Message" });
  await field.evaluate((input: HTMLInputElement) => {
    for (let line = 1; line <= 8; line++) {
      input.value = `line ${line}`;
      input.dispatchEvent(new Event("input"));
      input.form?.requestSubmit();
    }
  });
  await expect(field).toHaveValue(/line 8/);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/slow|fast/i);
});

test("with CHAT=off there is a log, and no chat", async ({ server, device }) => {
  await server.start({ CHAT: "off" });
  const { host } = await gather(server, { people: ["Ann"] });
  const page = await takeOver(await device(), server, host);
  await (await Puppet.connect(server)).enter("Ben", host.code);
  await button(page, "What happened").click();
  await expect(log(page)).toContainText("Ben has joined");
  await expect(page.getByRole("dialog").locator("button, input, summary")).toHaveCount(1);
});
