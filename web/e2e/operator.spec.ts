// What a player sees of `wizard admin`.
import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, makeMove, takeOver, test } from "./rig";
import { gather } from "./rig/puppet";

const announcement = (page: Page) => page.getByRole("alert").locator(".announcement");

test("an announcement shows on every screen, as text, until it is closed", async ({ server, device }) => {
  await server.start();
  const visitor = await device({ locale: "de-DE" });
  await visitor.goto(server.url);
  await expect(visitor.getByRole("main")).toBeVisible();
  await expect(visitor.locator(".banner")).toHaveCount(0);
  const host = await takeOver(await device(), server, (await gather(server, { people: ["Ann"], bots: 2 })).host);

  const text = `<b>Restart</b> at ten. ${"Games go on afterwards. ".repeat(11)}`.trim();
  server.command("admin", "announce", text);
  await expect(announcement(visitor)).toHaveText(`Vom Server: ${text}`);
  await expect(announcement(host)).toHaveText(`From the server: ${text}`);
  await expectAccessible(visitor);

  await button(host, /^Start/).click();
  await makeMove(host);
  await expect(announcement(host)).toBeInViewport({ ratio: 1 });
  await announcement(host).getByRole("button", { name: "Close" }).press("Enter");
  await expect(announcement(host)).toHaveCount(0);
  server.command("admin", "announce", "Five minutes.");
  await expect(announcement(host)).toHaveText("From the server: Five minutes.");
});

test("a banned player is told so", async ({ server, device }) => {
  await server.start();
  const page = await takeOver(await device(), server, (await gather(server, { people: ["Ann"] })).host);
  server.command("admin", "ban", "127.0.0.1");
  await expect(page.getByRole("status").getByText("The operator has banned your address")).toBeVisible();
});
