// What a server adds to the page: its legal notice, and the address at which friends reach it.
import { resolve } from "node:path";
import { button, expect, expectAccessible, test } from "./rig";
import { HOST } from "./rig/server";

test("the start page links to the legal notice, if there is one", async ({ server, device }) => {
  await server.start({ BASE_PATH: "/wizard" });
  const page = await device({ locale: "de-DE" });
  const link = page.getByRole("link", { name: "Impressum und Datenschutz" });
  await page.goto(server.url);
  await expect(page.getByRole("link", { name: "Lizenzen" })).toBeVisible();
  await expect(link).toBeHidden();

  await server.stop("SIGKILL");
  await server.start({ LEGAL_FILE: resolve(import.meta.dirname, "../../deploy/legal.txt") });
  await page.reload();
  await link.click();
  await expect(page.getByText("Straße, Postleitzahl und Ort")).toHaveCSS("white-space", "pre-wrap");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Wizard" }).click();
  await expect(link).toBeVisible();
});

test("a host who has opened localhost invites to the address on the network", async ({ server, device, page }) => {
  await server.start();
  await server.stop("SIGKILL");
  await server.start({ INVITE_URL: server.url });
  await page.goto(server.url.replace(HOST, "localhost"));
  await page.getByLabel("Your name").fill("Ada");
  await button(page, "Create a table").click();
  const invitation = await page.getByLabel("Invite link").inputValue();
  expect(invitation).toContain(`${server.url}#join=`);
  await expect(page.getByText("works on this computer only")).toBeHidden();

  const friend = await device();
  await friend.goto(invitation);
  await expect(friend.getByText("You are invited")).toBeVisible();
});
