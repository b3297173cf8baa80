// A phone's habits: Back, the screen's timeout, the home screen and link previews.
import { button, expect, liveTable, PHONE, takeOver, test } from "./rig";
import { bidding, gameAt, gather } from "./rig/puppet";
import { HOST } from "./rig/server";

test("Back closes one dialog after another, and only then leaves the page", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  const page = await device();
  await page.goto(`${server.url}licences.txt`);
  await takeOver(page, server, host);
  const dialogs = page.locator("dialog");

  await button(page, "Menu").click();
  await button(page, "House rules").click();
  for (const left of [1, 0]) {
    await page.goBack();
    await expect(dialogs).toHaveCount(left);
  }
  await expect(liveTable(page)).toBeVisible();

  // A dialog that is closed in another way leaves no entry behind.
  await button(page, "Menu").click();
  await button(page, "How to play").click();
  await page.keyboard.press("Escape");
  await expect.poll(() => page.evaluate("history.state.layer")).toBe("page");
  await page.goBack();
  await expect(page).toHaveURL(/licences.txt$/);
});

test("Back declines an invitation to another table for good", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  const other = (await gather(server, { people: ["Ben"] })).host;
  const page = await takeOver(await device(), server, host);
  await page.goto(`${server.url}#join=${other.code}`);
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(new RegExp(`#join=${host.code}$`));
  await button(page, "Score pad").click();
  await expect(page.locator("dialog")).toHaveCount(1);
});

test("the screen stays awake while a game runs, and not in a pause", async ({ server, browser }) => {
  await server.start();
  const { host } = await gameAt(server, { people: ["Ann"], bots: 2 }, bidding);
  const context = await browser.newContext({ ...PHONE, locale: "en-GB" });
  await (await browser.newBrowserCDPSession()).send("Browser.grantPermissions", { permissions: ["wakeLockScreen"] });
  const page = await context.newPage();
  await page.addInitScript(() => {
    const locks: WakeLockSentinel[] = [];
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = async (type) => {
      const lock = await request(type);
      locks.push(lock);
      return lock;
    };
    Object.assign(window, { locks });
  });
  const held = () => page.evaluate("locks.filter((lock) => !lock.released).length");
  // The loopback address is a secure context, as HTTPS is.
  await page.goto(`${server.url.replace(HOST, "127.0.0.1")}#seat=${host.token}`);
  await expect.poll(held).toBe(1);
  await button(page, "Menu").click();
  await button(page, /^Pause/).click();
  await expect.poll(held).toBe(0);
  await button(page, "Resume").click();
  await expect.poll(held).toBe(1);
  await context.close();
});

test("under a base path the page can be installed, and has a link preview", async ({ server, page, request }) => {
  await server.start({ BASE_PATH: "/games/wizard" });
  const url = server.url.replace(HOST, "127.0.0.1");
  await page.goto(`${url}#join=CCCCCC`);
  const devTools = await page.context().newCDPSession(page);
  const { errors, manifest } = await devTools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ name: "Wizard", startUrl: url, scope: url, display: "kStandalone" });
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  // A test's browser is always incognito.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  const preview = /property="og:image" content="(.*?)"/.exec(await (await request.get(url)).text())?.[1];
  expect(preview).toBe(`${url}preview.jpg`);
  for (const [name, width] of Object.entries({ "preview.jpg": 1200, "icon-192.png": 192, "icon-512.png": 512 })) {
    const widthOf = async (src: string) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return image.naturalWidth;
    };
    expect(await page.evaluate(widthOf, url + name)).toBe(width);
  }
});
