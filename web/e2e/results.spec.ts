import type { Page } from "@playwright/test";
import { button, DESKTOP, expect, expectAccessible, liveTable, takeOver, test } from "./rig";
import { bidding, finishedGame, gameAt, Puppet } from "./rig/puppet";

const ranking = (page: Page) => page.getByRole("list", { name: "Ranking" });
const myGames = (page: Page) => page.getByRole("list", { name: "Games" }).getByRole("listitem");

test("a player reads the result through a rematch, and gets back to it from the game", async ({ server, device }) => {
  await server.start({ BASE_PATH: "/wizard" });
  const { host, others, id } = await finishedGame(server, { people: ["Ann", "Ben"], bots: 1, options: { rounds: 2 } });
  const page = await takeOver(await device(), server, others[0] as Puppet);
  const result = (await ranking(page).textContent()) ?? "";

  host.play();
  await host.request("start_game");
  await expect(page.getByText("The next game has begun. Your turn")).toBeVisible();
  await expect(ranking(page)).toHaveText(result);
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the record" }).click();
  expect((await download).suggestedFilename()).toMatch(/^wizard-\d{4}-.+\.jsonl$/);
  await button(page, "Go to the game").click();
  await expect(liveTable(page)).toContainText("Round 1 of 2");

  await button(page, "Menu").click();
  await button(page, "Result of the last game").click();
  await expect(ranking(page)).toHaveText(result);
  await expect(page.getByRole("status").getByText("Your turn")).toBeVisible();
  await button(page, "Share the result").click();
  await expect(page.getByLabel("Link to the result")).toHaveValue(`${server.url}#result=${id}`);
  await button(page, "Close").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  // The link, opened in another tab, leaves the seat where it is.
  const tab = await page.context().newPage();
  const sockets: unknown[] = [];
  tab.on("websocket", (socket) => sockets.push(socket));
  await tab.goto(`${server.url}#result=${id}.`);
  await expect(ranking(tab)).toHaveText(result);
  await expectAccessible(tab);
  expect(sockets).toEqual([]);
  await page.goBack();
  await expect(liveTable(page)).toContainText("Round 1 of 2");
});

test("who was away learns who won, and finds the game in the lobby and in My games", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2, options: { rounds: 2 } }, bidding);
  const page = await takeOver(await device(), server, host);
  await page.goto(`${server.url}licences.txt`);
  const ann = await Puppet.connect(server, host.token);
  const { seats, result: id } = await ann.playToTheEnd();
  await ann.request("return_to_lobby");
  ann.close();
  const scores = seats.map(({ score }) => score);
  const [annsScore = 0] = scores;
  const shown = `${annsScore}`.replace("-", "−");
  const wins = Number(annsScore === Math.max(...scores));

  await page.goto(server.url);
  const news = page.getByRole("dialog", { name: "The game ended while you were away" });
  await expect(news).toContainText(wins ? /You win|Ann.* share the win/ : /wins|share the win/);
  await expect(news).toContainText(`with ${shown} points`);
  await button(page, "See the result").click();
  await expect(button(page, "Review my game")).toBeVisible();
  await button(page, "Back").click();
  await expect(page.getByRole("row", { name: /^Ann/ }).getByRole("cell")).toHaveText(["1", `${wins}`, shown]);
  await expectAccessible(page);

  // The personal link brings the list along.
  await button(page, "Menu").click();
  await button(page, "Move to another device").click();
  const other = await device(DESKTOP);
  await other.goto(await page.getByLabel("Personal link").inputValue());
  await button(other, "Add them").click();
  await button(other, "Menu").click();
  await button(other, "Leave the table").click();
  await expect(button(other, "Stay")).toBeVisible();
  await button(other, "Leave the table").click();
  await button(other, "My games").click();
  await expect(myGames(other)).toHaveText([new RegExp(`${shown} Points`)]);
  await expect(button(other, `${wins} of 1 Wins`)).toBeVisible();
  await expect(button(other, `${shown} Mean score`)).toBeVisible();
  await expectAccessible(other);

  server.command("admin", "delete-result", id ?? "");
  await other.reload();
  await myGames(other).getByRole("button").click();
  await expect(other.getByRole("alert").getByText("no longer on the server")).toBeVisible();
  await expect(other.getByRole("listitem").filter({ hasText: "Ann" })).toContainText(shown);
  await other.goBack();
  await button(other, "Clear the list").click();
  await other.getByRole("dialog").getByRole("button", { name: "Clear the list" }).click();
  await expect(other.getByText("The games that you finish appear here.")).toBeVisible();
});
