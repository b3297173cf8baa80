// What the host may do, and what keeps a slip of the finger from doing it.
import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, liveTable, makeMove, players, takeOver, test } from "./rig";
import { bidding, gameAt, gather, type Puppet } from "./rig/puppet";

/** Taps one spot of the screen. Each is a tap of its own, as on a phone that counts no double clicks. */
async function tapAt(page: Page, x: number, y: number): Promise<void> {
  await page.evaluate(
    ([x = 0, y = 0]) => {
      for (const type of ["pointerdown", "click"]) {
        document.elementFromPoint(x, y)?.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true }));
      }
    },
    [x, y],
  );
}

test("taps on one spot add bots, and never remove a friend", async ({ server, device }) => {
  await server.start();
  const { host } = await gather(server, { people: ["Ann", "Ben"] });
  const page = await device();
  await page.clock.install();
  await takeOver(page, server, host);
  const add = button(page, "Add a bot");
  const box = await add.boundingBox();
  if (!box) throw new Error("the button is not shown");
  for (let seats = 3; seats <= 6; seats++) {
    await expect(add).toBeEnabled();
    await tapAt(page, box.x + box.width - 10, box.y + box.height / 2);
    await expect(players(page).getByRole("listitem")).toHaveCount(seats);
    expect(await add.boundingBox()).toEqual(box);
  }

  // The dialog's button stays off under a finger that goes on tapping.
  await page.clock.pauseAt(Date.now() + 2000);
  await button(page, "Remove Ben").click();
  const remove = await button(page, "Remove").boundingBox();
  if (!remove) throw new Error("the dialog is not shown");
  for (let taps = 0; taps < 5; taps++) {
    await page.clock.runFor(500);
    await tapAt(page, remove.x + 10, remove.y + 10);
  }
  await expect(button(page, "Remove")).toBeDisabled();
  await page.clock.resume();
  await button(page, "Remove").click();
  await expect(players(page)).not.toContainText("Ben");
});

test("the host picks one of four strengths, and the server's own is picked at first", async ({ server, device }) => {
  await server.start({ AI_AGENT: "search" });
  const page = await takeOver(await device(), server, (await gather(server, { people: ["Ann"] })).host);
  const strength = page.getByLabel("Strength of the next bot");
  await expect(strength.locator("option")).toHaveText(["Bot: Easy", "Bot: Medium", "Bot: Strong", "Bot: Master"]);
  await button(page, "Add a bot").click();
  await strength.selectOption("Bot: Master");
  await button(page, "Add a bot").click();
  await expect(players(page).getByRole("listitem")).toHaveText([/Ann/, /Bot · Strong/, /Bot · Master/]);
});

test("the host locks the table, removes a watcher, sets the pace and hands the role on", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gather(server, { people: ["Ann", "Ben"] });
  const ann = await takeOver(await device(), server, host);
  const ben = await takeOver(await device(), server, others[0] as Puppet);
  const stranger = await device();
  const lock = (page: Page) => page.getByRole("switch", { name: "Lock the table" });
  await expect(lock(ben)).toBeDisabled();
  await lock(ann).click();
  await expect(lock(ben)).toBeChecked();
  await stranger.goto(`${server.url}#join=${host.code}`);
  await expect(stranger.getByText("The host has locked this table")).toBeVisible();
  await expect(button(stranger, /Take a seat|Watch the game/)).toHaveCount(0);
  await lock(ann).click();
  await expect(lock(ben)).not.toBeChecked();

  await stranger.goto(`${server.url}#watch=${host.code}`);
  await button(ann, "Remove Watcher 1").click();
  await expectAccessible(ann);
  await button(ann, "Remove").click();
  await expect(stranger.getByText("The host has removed you from the table")).toBeVisible();
  await stranger.goto(`${server.url}#join=${host.code}`);
  await expect(stranger.getByText("you cannot come back")).toBeVisible();

  await ann.getByLabel("Pace").selectOption("Fast");
  await expect(ben.getByLabel("Pace").locator(":checked")).toHaveText("Fast");
  await button(ann, "Make Ben the host").click();
  await button(ann, "Hand over").click();
  await expect(button(ben, "Add a bot")).toBeVisible();
  await expect(button(ann, "Add a bot")).toBeHidden();
});

test("in a game the host, and nobody else, removes a player, who is told even after a restart", async ({
  server,
  device,
}) => {
  await server.start();
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben", "Cy"] }, bidding);
  const ann = await takeOver(await device(), server, host);
  const ben = await takeOver(await device(), server, others[0] as Puppet);
  await button(ben, "Menu").click();
  await expect(button(ben, "Leave the table")).toBeVisible();
  await expect(button(ben, "Host’s controls")).toBeHidden();
  await ben.goto("about:blank");

  await button(ann, "Menu").click();
  await button(ann, "Host’s controls").click();
  await expectAccessible(ann);
  await ann.getByLabel("Pace").selectOption("Fast");
  await expect(button(ann, /^Remove /)).toHaveCount(2);
  await button(ann, "Remove Ben").click();
  await button(ann, "Remove").click();
  await makeMove(ann);

  await server.stop("SIGTERM");
  await server.start();
  await ben.goto(server.url);
  await expect(ben.getByText("The host has removed you")).toBeVisible();
  await expect(liveTable(ann)).toBeVisible();
  await button(ann, "Menu").click();
  await button(ann, "Host’s controls").click();
  await expect(ann.getByLabel("Pace").locator(":checked")).toHaveText("Fast");
});

test("with two seats left there is no rematch, and the button says why", async ({ server, device }) => {
  await server.start();
  const { host, others } = await gameAt(server, { people: ["Ann", "Ben", "Cy"], options: { rounds: 1 } }, bidding);
  host.play();
  await expect.poll(() => host.game?.phase).toBe("finished");
  const page = await takeOver(await device(), server, host);
  await expect(button(page, "Rematch")).toBeEnabled();
  await others[0]?.request("leave_lobby");
  await expect(button(page, "Too few for a rematch")).toBeDisabled();
});
