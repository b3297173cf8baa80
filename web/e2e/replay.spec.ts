import type { Page } from "@playwright/test";
import { button, cards, confirmButton, expect, expectAccessible, takeOver, test } from "./rig";
import { finishedGame } from "./rig/puppet";
import type { Server } from "./rig/server";

interface Line {
  hands: string[][];
  bids: number[];
  plays: string[];
}

const fetchJson = async <T>(server: Server, path: string): Promise<T> => (await fetch(server.apiUrl(path))).json();
const told = (page: Page) => page.locator(".told");
const labels = (page: Page, list: string) =>
  page
    .getByRole("list", { name: list, exact: true })
    .locator(".card")
    .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel?.toLowerCase().replace(" ", "_")));

test("a replay steps by move, trick and round, and a link names a position", async ({ server, device }) => {
  await server.start();
  const { id } = await finishedGame(server, { people: ["Ann", "Ben", "Cy"], options: { rounds: 3 } });
  const [, second] = (await fetchJson<{ rounds: [Line, Line] }>(server, id)).rounds;
  const page = await device();
  await page.goto(`${server.url}#result=${id}`);
  await button(page, "Replay").tap();
  await expect(button(page, "Previous move")).toBeDisabled();

  await button(page, "Next round").tap();
  await expect(told(page)).toContainText("deals 2 cards each");
  expect((await labels(page, "Cards of Ben")).sort()).toEqual([...(second.hands[1] ?? [])].sort());
  await button(page, "Next trick").tap();
  await expect(page.getByRole("region", { name: "Bids" })).toContainText(`${second.bids.reduce((a, b) => a + b)} of 2`);
  await page.keyboard.press("Shift+ArrowRight");
  await expect(told(page)).toContainText("takes the trick");
  expect(await labels(page, "Trick")).toEqual(second.plays.slice(0, 3));
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => labels(page, "Trick")).toEqual([second.plays[3]]);
  await expectAccessible(page);

  await button(page, "View").tap();
  await page.getByLabel("Seen from the seat of").selectOption("Cy");
  await page.getByRole("switch", { name: "All hands open" }).tap();
  await button(page, "Close").tap();
  await button(page, "Share this position").tap();
  const other = await device({ locale: "de" });
  await other.goto(await page.getByLabel("Link to this position").inputValue());
  await expect.poll(() => labels(other, "Stich")).toHaveLength(1);
  await expect(other.getByRole("heading")).toHaveText("Runde 2 von 3 Stich 2 · Cy");
  await expect(other.locator(".open-hand")).toHaveCount(0);

  await other.keyboard.press("Home");
  await expect(cards(other)).toHaveCount(2);
  await other.keyboard.press("ArrowLeft");
  await expect(other.getByRole("heading")).toHaveText("Runde 1 von 3 Stich 1 · Cy");
  await expect(told(other)).toContainText(/Cy bekommt [+−]\d0$/);
});

test("a replay shows each position of a game with every special card, and keeps a seat's secrets", async ({
  server,
  device,
}) => {
  await server.start();
  const special_cards = ["dragon", "fairy", "bomb", "werewolf", "juggler", "cloud", "shapeshifter"];
  const options = { special_cards, secret_bids: true, forehead: true };
  const { id } = await finishedGame(server, { people: ["Ann"], bots: 5, options });
  const { rounds } = await fetchJson<{ rounds: (Line & { passes?: string[] })[] }>(server, id);
  const page = await device();
  /** What is told of each position of a round. */
  const story = async (round: number, hands: string) => {
    await page.goto(`${server.url}#replay=${id}&round=${round}&hands=${hands}`);
    await expect(told(page)).toContainText(`deals ${round} card`);
    return page.getByRole("slider").evaluate(async (slider: HTMLInputElement) => {
      const lines = [];
      while (slider.value !== slider.max) {
        dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        await new Promise((drawn) => setTimeout(drawn));
        lines.push(document.querySelector(".told")?.textContent);
      }
      return lines.join("\n");
    });
  };

  await page.goto(`${server.url}#replay=${id}&hands=own`);
  await expect(page.locator(".foreheads .card")).toHaveCount(5);
  await expect(cards(page)).toHaveCount(0);
  expect((await story(1, "own")).match(/bids in secret/g)).toHaveLength(5);

  // The Juggler misses all ten rounds in fewer than one game of a thousand.
  const round = rounds.map(({ passes }) => Boolean(passes)).lastIndexOf(true) + 1;
  test.skip(round === 0, "No card was passed in this game.");
  const [own, all] = [await story(round, "own"), await story(round, "all")];
  expect(own.match(/picks a card to pass on/g)).toHaveLength(5);
  expect(all.match(/: pass on /g)).toHaveLength(6);
  expect(all.match(/ plays /g)).toHaveLength(6 * round);
  expect(all).toMatch(/plays Juggler as (Red|Blue|Green|Yellow)/);
  expect(all).not.toMatch(/secret|undefined/);
});

interface Decision {
  round: number;
  position: number;
  made: { bid?: number };
  best: { bid?: number };
  cost: number;
  verdict: string;
  moves: { move: { bid?: number }; chance: number }[];
}

test("a review waits for a busy server, shows the better move, and lets the player try again", async ({
  server,
  device,
}) => {
  await server.start();
  // To bid every trick is a mistake with almost any hand, and no card can cost as much.
  const setting = { people: ["Ann"], bots: 3, options: { rounds: 6 } };
  const { host, id } = await finishedGame(server, setting, ({ cards }) => cards);
  await server.stop("SIGTERM");
  await server.start({ LOAD_FORCE_LEVEL: "busy" });
  const page = await takeOver(await device(), server, host);
  await button(page, "Review my game").tap();
  await expect(page.getByText("The server is busy, and running games come first.")).toBeVisible();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await server.stop("SIGTERM");
  await server.start({ LOAD_FORCE_LEVEL: "normal" });

  const listed = page.getByRole("list", { name: "The costliest decisions" }).getByRole("listitem");
  await expect(listed.nth(2)).toBeVisible({ timeout: 120_000 });
  expect(await listed.count()).toBeLessThanOrEqual(5);
  await expect(page.getByText("Chances hold only for strong play")).toBeVisible();
  await expectAccessible(page);
  const { decisions } = await fetchJson<{ decisions: Decision[] }>(server, `${id}/review?seat=0`);
  const worst = decisions.reduce((a, b) => (b.cost > a.cost ? b : a));
  await expect(listed.first()).toContainText(`Round ${worst.round} ? Mistake Played: bid ${worst.made.bid}`);

  const lesson = page.locator(".lesson").getByRole("status");
  await listed.first().getByRole("button", { name: "Try it again" }).tap();
  for (const [{ bid }, answer] of [
    [worst.made, "There is a better move."],
    [worst.best, "That is the coach’s move."],
  ] as const) {
    await button(page, `${bid}`).tap();
    await confirmButton(page).tap();
    await expect(lesson).toContainText(answer);
  }
  await button(page, "Show the better move").tap();
  await expect(lesson).toContainText(`Better: bid ${worst.best.bid}. It raises the chance of making the bid from`);
  await expect(button(page, /The coach’s choice$/)).toHaveAccessibleName(new RegExp(`^${worst.best.bid},`));
  await expectAccessible(page);

  await button(page, "See it in the replay").tap();
  await expect(page.locator(".prompt")).toContainText(
    `bids ${worst.made.bid}? Mistake · Better: bid ${worst.best.bid}`,
  );
  await expect(page.locator(".timeline .sign")).toHaveCount(
    decisions.filter(({ round }) => round === worst.round).length,
  );
  await page.goBack();
  await button(page, "Next").tap();
  await expect(page.getByRole("heading")).toContainText("2 of");
});
