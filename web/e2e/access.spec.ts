import type { Locator, Page } from "@playwright/test";
import {
  button,
  cards,
  confirmButton,
  DESKTOP,
  expect,
  expectAccessible,
  legalChoices,
  liveTable,
  makeMove,
  takeOver,
  test,
} from "./rig";
import { bidding, type Game, gameAt, gather, Puppet } from "./rig/puppet";
import type { Server } from "./rig/server";

/** The side of the square that must be free to tap. WCAG 2.2 asks for 24. */
const TARGET = 28;

/** Each element has a square at its top left, where a card's index is, that is on the screen and not covered. */
async function expectUncovered(elements: Locator, count: number, side = TARGET): Promise<void> {
  await expect(elements).toHaveCount(count);
  const covered = await elements.evaluateAll((all, side) => {
    const shows = (element: Element) => {
      const { left, top } = element.getBoundingClientRect();
      const corners = [4, side].flatMap((x) => [4, side].map((y) => document.elementFromPoint(left + x, top + y)));
      return corners.every((hit) => element.contains(hit));
    };
    return all.filter((element) => !shows(element)).map((element) => element.ariaLabel ?? element.textContent);
  }, side);
  expect(covered).toEqual([]);
  for (const element of await elements.all()) await expect(element).toBeInViewport({ ratio: 1 });
}

async function expectNoScrolling(page: Page): Promise<void> {
  const size = await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]);
  expect(size).toEqual([360, 640]);
}

async function expectAccessibleInBothThemes(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
}

test("at 360×640, 20 cards and the bids 0 to 20 can be tapped, with trump in view", async ({ server, device }) => {
  await server.start();
  const setting = { people: ["Ann"], bots: 2, options: { quick: true } };
  const { host } = await gameAt(server, setting, (game) => game.cards === 20 && bidding(game));
  const page = await takeOver(await device(), server, host);
  await expectUncovered(page.locator(".bids button"), 21, 34);
  await expectUncovered(cards(page), 20);
  await expectUncovered(page.getByRole("region", { name: "Trump" }), 1);
  await expectNoScrolling(page);
  await expectAccessibleInBothThemes(page);

  await button(page, "20").tap();
  await button(page, "Bid 20").tap();
  await expect(page.getByRole("img", { name: "0 tricks of 20 bid" })).toBeVisible();
  await expect(legalChoices(page).first()).toBeVisible();
  await expectUncovered(cards(page), 20);

  // Greyscale leaves the shapes: one emblem for each suit.
  const emblems = await page.locator("symbol[id^=emblem]").evaluateAll((all) => all.map((one) => one.innerHTML));
  expect(new Set(emblems).size).toBe(7);
  const shown = await cards(page).evaluateAll((all) =>
    all.map((card) => [card.ariaLabel ?? "", card.querySelector("use[href^='#emblem']")?.getAttribute("href")]),
  );
  for (const [name, emblem] of shown.filter(([name]) => /^\w+ \d/.test(name ?? ""))) {
    expect(emblem).toBe(`#emblem-${name?.split(" ")[0]?.toLowerCase()}`);
  }
});

test("six seats fit at 360×640, and axe finds nothing serious on any screen", async ({ server, device }) => {
  await server.start();
  const page = await device();
  await page.goto(server.url);
  await expect(button(page, "Create a table")).toBeEnabled();
  await expectAccessibleInBothThemes(page);
  const checkDialog = async (opener: string) => {
    await button(page, opener).click();
    await expectAccessibleInBothThemes(page);
    await page.keyboard.press("Escape");
    await expect(button(page, opener)).toBeFocused();
  };
  await checkDialog("How to play");

  const { host, others } = await gather(server, { people: ["Ann", "W".repeat(24)], bots: 4 });
  await takeOver(page, server, host);
  await expectAccessibleInBothThemes(page);
  await checkDialog("Menu");

  let ann = await Puppet.connect(server, host.token);
  for (const other of others) other.play();
  ann.send("start_game");
  await ann.playTo((game) => game.trick.length === 5 && game.round > 1);
  await button(page, "Play here instead").click();
  await expectUncovered(liveTable(page).locator(".seat"), 6);
  for (const card of await page.locator(".trick .card").all()) await expect(card).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".trick .card")).toHaveCount(5);
  await expectNoScrolling(page);
  await expectAccessibleInBothThemes(page);
  await checkDialog("Score pad");
  await checkDialog("Last trick");

  ann = await Puppet.connect(server, host.token);
  ann.play();
  await expect.poll(() => ann.game?.phase).toBe("finished");
  await button(page, "Play here instead").click();
  await expect(button(page, "Rematch")).toBeVisible();
  await expectAccessibleInBothThemes(page);
});

test("a round is played by keyboard alone, and is announced", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, (game) => game.round === 3 && bidding(game));
  const page = await takeOver(await device(DESKTOP), server, host);
  const { keyboard } = page;
  const focused = page.locator(":focus");
  const pressUntil = async (key: string, target: string) => {
    for (let presses = 0; presses < 12 && !(await focused.and(page.locator(target)).count()); presses++) {
      await keyboard.press(key);
    }
  };

  await pressUntil("Tab", ".bids button");
  await keyboard.press("ArrowRight");
  await keyboard.press("Space");
  await keyboard.press("Tab");
  await expect(button(page, "Bid 1")).toBeFocused();
  await keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Ann bids 1");
  await keyboard.press("Tab");

  for (let held = 3; held > 0; held--) {
    await expect(cards(page)).toHaveCount(held);
    await expect(legalChoices(page).first()).toBeVisible();
    await keyboard.press("Home");
    await pressUntil("ArrowRight", ".hand [data-legal=true]");
    const card = (await focused.getAttribute("aria-label"))?.split(",")[0];
    await keyboard.press("Enter");
    await expect(confirmButton(page)).toBeEnabled();
    await keyboard.press("Enter");
    await expect(page.getByRole("log")).toContainText(`Ann plays ${card}`);
  }
  await expect(page.getByRole("log")).toContainText(/takes the trick.*Round 4 of 20/);
  await expect(page.locator(".pad :focus")).toBeVisible();
});

/** Ann leads a trick and waits, while the page has the seat of Cy, who plays last. */
async function beforeATrick(server: Server, page: Page) {
  const leads = (game: Game) => game.legal_cards.length > 0 && game.trick.length === 0 && game.hand.length >= 3;
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben", "Cy"] }, leads);
  const [ben, cy] = others as [Puppet, Puppet];
  ben.play(() => true);
  await takeOver(page, server, cy);
  return { ann: host, ben };
}

test("focus and selection survive other players' moves, and only my turn is cued", async ({ server, device }) => {
  await server.start();
  const page = await device(DESKTOP);
  await page.addInitScript(() => {
    const cues: string[] = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
      cues.push("note");
      start.call(this, when);
    };
    const resume = AudioContext.prototype.resume;
    AudioContext.prototype.resume = function () {
      Object.assign(window, { audio: this });
      return resume.call(this);
    };
    navigator.vibrate = () => {
      cues.push("buzz");
      throw new Error("forbidden");
    };
    Object.assign(window, { cues });
  });
  const cues = () => page.evaluate("cues");
  const { ann, ben } = await beforeATrick(server, page);
  await cards(page).nth(1).click();
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => page.evaluate("window.audio?.state")).toBe("running");

  for (const [count, player] of [ann, ben].entries()) {
    await expect(page).toHaveTitle("Wizard");
    expect(await cues()).toEqual([]);
    await player.move();
    await expect(page.locator(".trick li")).toHaveCount(count + 1);
    await expect(cards(page).nth(1)).toHaveAttribute("aria-pressed", "true");
    await expect(cards(page).nth(2)).toBeFocused();
  }
  await expect(page.getByRole("log")).toContainText(/Ann plays .*Ben plays .*Your turn/);
  await expect(page).toHaveTitle(/Your turn/);
  await button(page, "Menu").click();
  await button(page, /^Pause/).click();
  await button(page, "Resume").click();
  await expect(page).toHaveTitle(/Your turn/);
  expect(await cues()).toEqual(["note", "note", "buzz"]);
});

for (const [reducedMotion, flights] of [
  ["no-preference", 6],
  ["reduce", 0],
] as const) {
  test(`with motion at ${reducedMotion}, a trick's cards make ${flights} flights`, async ({ server, device }) => {
    await server.start();
    const page = await device({ reducedMotion });
    await page.addInitScript(() => {
      const flights: unknown[] = [];
      const animate = Element.prototype.animate;
      Element.prototype.animate = function (...parameters) {
        flights.push(this);
        return animate.apply(this, parameters);
      };
      Object.assign(window, { flights });
    });
    const { ann, ben } = await beforeATrick(server, page);
    await expect(cards(page).first()).toHaveCSS("animation-duration", flights ? "0.3s" : "0s");
    await ann.move();
    await ben.move();
    await expect(page.locator(".trick li")).toHaveCount(2);
    await makeMove(page);
    await expect(page.locator(".trick li")).toHaveCount(0);
    expect(await page.evaluate("flights.length")).toBe(flights);
  });
}
