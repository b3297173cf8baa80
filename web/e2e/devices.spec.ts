// Whose device has a seat, and how it gets back to it.
import { once } from "node:events";
import WebSocket from "ws";
import { button, cards, expect, liveTable, makeMove, takeOver, test } from "./rig";
import { bidding, gameAt, Puppet } from "./rig/puppet";

const setting = { people: ["Ann"], bots: 2 };

test("a phone whose network returns leaves the seat to the device that has it now", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, setting, bidding);
  const phone = await takeOver(await device(), server, host);
  server.dropNetwork();
  const desktop = await Puppet.connect(server, host.token);
  await expect(phone.locator(".banner")).toContainText("No connection");
  server.restoreNetwork();
  await expect(phone.getByText("You are playing somewhere else")).toBeVisible();
  await desktop.move();
  await button(phone, "Play here instead").click();
  await makeMove(phone);
});

test("a device that was lent forgets the seat, in all its tabs", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, setting, bidding);
  const first = await takeOver(await device(), server, host);
  const second = await takeOver(await first.context().newPage(), server, host);
  await expect(button(first, "Forget this seat on this device")).toBeVisible();
  await button(second, "Menu").click();
  await button(second, "Forget this seat on this device").click();
  await button(second, "Forget it").click();
  await expect(first.getByText("This device has forgotten the seat")).toBeVisible();
  await first.close();

  await second.goto("about:blank");
  await second.goto(`${server.url}#watch=${host.code}`);
  await expect(liveTable(second)).toContainText("You are watching");
  await expect(cards(second)).toHaveCount(0);
  expect(await second.evaluate(() => JSON.stringify(localStorage))).not.toContain(host.token);
  await (await Puppet.connect(server, host.token)).move();
});

test("a seated player gets in from an address that may open no more sockets", async ({ server, device }) => {
  await server.start({ CONNECT_RATE: "0.01", MAX_CONNECTIONS_PER_IP: "4" });
  const { host } = await gameAt(server, setting, bidding);
  const useUpTheRate = async () => {
    for (let sockets = 0; sockets < 20; sockets++) {
      const socket = new WebSocket(server.socketUrl);
      await once(socket, "open");
      socket.terminate();
    }
  };
  await expect(useUpTheRate()).rejects.toThrow("429");
  await makeMove(await takeOver(await device(), server, host));
});

test("a long outage costs two handshakes, since Firefox delays the next after each", async ({ server, device }) => {
  await server.start();
  const { host } = await gameAt(server, setting, bidding);
  const page = await device();
  await page.clock.install();
  await takeOver(page, server, host);
  let [sockets, probes] = [0, 0];
  page.on("websocket", () => sockets++);
  page.on("request", (request) => request.method() === "HEAD" && probes++);
  await server.stop("SIGKILL");
  await expect
    .poll(
      async () => {
        await page.clock.fastForward(10_000);
        return probes;
      },
      { intervals: [50] },
    )
    .toBeGreaterThan(15);
  expect(sockets).toBe(2);

  // The banner lies over the menu's button, and takes the tap.
  const menu = await button(page, "Menu").boundingBox();
  await page.touchscreen.tap((menu?.x ?? 0) + 20, (menu?.y ?? 0) + 20);
  await server.start();
  await expect(liveTable(page)).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a limit on one address is not called a full server", async ({ server, device }) => {
  await server.start({ MAX_CONNECTIONS_PER_IP: "1" });
  await Puppet.connect(server);
  const page = await device({ locale: "de-DE" });
  await page.goto(server.url);
  await expect(page.locator(".banner")).toContainText("Zu viele Verbindungen aus deinem Netz");
});
