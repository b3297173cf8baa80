import {
  button,
  expect,
  expectAccessible,
  legalChoices,
  liveTable,
  makeMove,
  ranking,
  recordTexts,
  takeOver,
  test,
} from "./rig";
import { bidding, gameAt, type Puppet } from "./rig/puppet";

const ASK = "Ask the coach for a hint";

test("one tap starts a first game, which explains each rule once and leads to a full game", async ({
  server,
  device,
}) => {
  await server.start();
  const page = await device();
  await page.goto(server.url);
  await button(page, "New here? Learn as you play").tap();
  const lesson = page.getByRole("dialog");
  await expect(lesson).toContainText("That is a trick.");
  await expectAccessible(page);
  const shown = await recordTexts(page, "#app");

  const taught: string[] = [];
  for (;;) {
    await expect(legalChoices(page).or(ranking(page)).first()).toBeVisible();
    if (await ranking(page).isVisible()) break;
    if (await lesson.isVisible()) {
      taught.push(await lesson.getByRole("heading").innerText());
      await button(page, /^(Next|Got it)$/).click();
    } else await makeMove(page);
  }
  expect(taught.slice(0, 3)).toEqual(["Three short rounds", "Trump", "Your bid"]);
  expect(taught).toEqual([...new Set(taught)]);
  for (const topic of [/^The Wizard/, /^The Jester/, /^Your bid was/, / suit$|^You lead/]) {
    expect(taught).toContainEqual(expect.stringMatching(topic));
  }
  expect(await shown()).toMatch(/took the last trick with the (first|highest)/);

  await button(page, "Play a full game").click();
  await expect(page.getByRole("heading", { name: "Round 1 of 20" })).toBeVisible();
  await expect(legalChoices(page).first()).toBeVisible();
  await expect(lesson).toHaveCount(0);
});

test("alone among bots, a hint gives the chance of each bid, and then a card", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, (game) => game.cards === 5 && bidding(game));
  const page = await takeOver(await device(), server, host);
  await button(page, ASK).tap();
  await expect(page.locator(".bids small")).toHaveText(Array(6).fill(/^ (<5|[1-9]0|>95)%$/));
  await expect(page.locator(".caption p")).toContainText("with strong play");
  await expect(button(page, /^\d, .+ chance\. The coach’s choice$/)).toHaveCount(1);
  await expectAccessible(page);

  // A hint is for one turn, and a turn without a choice offers none.
  await makeMove(page);
  for (;;) {
    await expect(legalChoices(page).first()).toBeVisible();
    await expect(page.locator(".advised")).toHaveCount(0);
    if ((await page.locator(".pad").count()) === 0 && (await button(page, ASK).isVisible())) break;
    await makeMove(page);
  }
  await button(page, ASK).tap();
  const advised = legalChoices(page).and(page.getByLabel("The coach’s choice")).first();
  const card = (await advised.getAttribute("aria-label"))?.split(/[,.]/)[0];
  await expect(page.locator(".caption p")).toContainText(`The coach’s choice: ${card}. Chance of making your bid`);
});

test("among people a hint needs the host's leave, and the table is told", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben"], bots: 1 }, bidding);
  const ann = await takeOver(await device(), server, host);
  const ben = await takeOver(await device({ locale: "de-DE" }), server, others[0] as Puppet);
  const bensLog = await recordTexts(ben, "[role=log]");
  await expect(liveTable(ann)).toHaveAttribute("data-asked", "true");
  await expect(button(ann, ASK)).toHaveCount(0);

  await button(ann, "Menu").tap();
  await button(ann, "Host’s controls").tap();
  await ann.getByRole("switch", { name: /^Hints/ }).tap();
  await button(ann, "Close").tap();
  await button(ann, ASK).tap();
  await expect(ann.locator(".bids small")).toHaveCount(2);
  await expect.poll(bensLog).toContain("Ann hat sich einen Tipp geholt");
  await expect(ben.locator(".advised")).toHaveCount(0);
});
