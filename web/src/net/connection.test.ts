import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { retryDelay } from "./backoff";
import { Connection, type Status } from "./connection";
import { FakeNetwork } from "./fake";
import { ErrorCode, subprotocols } from "./protocol";

let network: FakeNetwork;
let connection: Connection;
let status: Status;
let atRest: boolean;

const wait = () => (status.is === "waiting" ? status.until - Date.now() : undefined);

beforeEach(() => {
  vi.useFakeTimers();
  network = new FakeNetwork();
  atRest = true;
  const statusChanged = (next: Status) => {
    status = next;
  };
  connection = new Connection(
    network,
    { token: () => "mine", isIdle: () => false, isAtRest: () => atRest, statusChanged, received() {} },
    () => 0.5,
  );
  connection.connect();
});
afterEach(() => void vi.clearAllTimers());

function waitsAfter(failures: number, fail: () => void): (number | undefined)[] {
  return Array.from({ length: failures }, () => {
    fail();
    const delay = wait();
    vi.advanceTimersByTime(delay ?? 0);
    return delay;
  });
}

test("it says hello with the token, and nothing else before the welcome", () => {
  network.latest.onopen?.();
  connection.send({ case: "startGame", value: {} });
  expect(network.latest.sent).toMatchObject([{ case: "hello", value: { token: "mine" } }]);
});

test("the upgrade offers the token, unless that would make the browser throw", () => {
  expect(network.latest.subprotocols).toEqual(["wizard.v1.proto", "wizard.token.mine"]);
  expect([undefined, "", "two words"].map(subprotocols)).toEqual(Array(3).fill(["wizard.v1.proto"]));
});

describe("hello says that no person asked for the socket", () => {
  const hello = () => {
    network.latest.onopen?.();
    return network.latest.sent[0]?.value;
  };
  const reconnect = () => waitsAfter(1, () => network.latest.drop());

  test("after a welcome, until a person asks again", () => {
    network.latest.welcome();
    reconnect();
    expect(hello()).toMatchObject({ device: "tab", automatic: true });
    connection.connect();
    expect(hello()).toMatchObject({ device: "tab", automatic: false });
  });

  test("not for a prompt retry, but once the person has had time to go elsewhere", () => {
    reconnect();
    expect(hello()).toMatchObject({ automatic: false });
    vi.setSystemTime(Date.now() + 60_000);
    reconnect();
    expect(hello()).toMatchObject({ automatic: true });
  });
});

test("a long outage costs two handshakes, and the socket is back within 8 s of the server", async () => {
  network.answersProbes = false;
  await vi.advanceTimersByTimeAsync(300_000);
  expect(network.sockets).toHaveLength(2);
  network.answersProbes = true;
  await vi.advanceTimersByTimeAsync(8000);
  expect(network.sockets).toHaveLength(3);
});

test("a limit on the player's address is told from a full server", () => {
  network.latest.refuse(ErrorCode.BUSY, 12_000, "max_connections_per_ip");
  expect([status, wait()]).toMatchObject([{ after: "addressFull" }, 15_000]);
});

test("a quiet socket that answers its pings stays live", () => {
  network.latest.welcome();
  vi.advanceTimersByTime(600_000);
  expect([status.is, network.sockets.length]).toEqual(["live", 1]);
});

test("a silent socket stops looking live after 4 s, and is given up after 7.5 s", () => {
  network.latest.welcome();
  network.latest.answersPings = false;
  vi.advanceTimersByTime(4000);
  expect(status.is).toBe("silent");
  vi.advanceTimersByTime(3500);
  expect([status.is, network.latest.closed]).toEqual(["waiting", true]);
});

test("a socket that is never welcomed is given up", () => {
  vi.advanceTimersByTime(10_000);
  expect(status.is).toBe("waiting");
});

test("a page that wakes is not live until the server has answered", () => {
  network.latest.welcome();
  vi.setSystemTime(Date.now() + 60_000);
  connection.check();
  connection.check();
  expect([status.is, network.latest.count("ping")]).toEqual(["silent", 1]);
  vi.advanceTimersByTime(1);
  expect(status.is).toBe("live");
});

test("waits double up to a ceiling, also when the server welcomes and then drops", () => {
  const fail = () => {
    network.latest.welcome();
    network.latest.drop();
  };
  expect(waitsAfter(6, fail)).toEqual([500, 1000, 2000, 4000, 4000, 4000]);
  network.latest.welcome();
  vi.advanceTimersByTime(10_000);
  network.latest.drop();
  expect(wait()).toBe(500);
});

test("jitter is full, and comes on top of the server's wait", () => {
  expect([0, 1].map((chance) => retryDelay("lost", 2, 0, chance))).toEqual([0, 4000]);
  expect([0, 1].map((chance) => retryDelay("restarting", 0, 3000, chance))).toEqual([3000, 4000]);
  expect([0, 1].map((chance) => retryDelay("full", 0, 0, chance))).toEqual([12_000, 18_000]);
  expect(retryDelay("full", 0, 90_000, 1)).toBe(90_000);
});

test("a full server is tried again after 15, 30, 60 and 60 s, whatever failed before", () => {
  waitsAfter(3, () => {
    network.latest.onopen?.();
    network.latest.drop();
  });
  const refuse = () => {
    network.latest.onopen?.();
    network.latest.refuse(ErrorCode.BUSY, 12_000);
  };
  expect(waitsAfter(4, refuse)).toEqual([15_000, 30_000, 60_000, 60_000]);
});

test("a busy with a brief wait is no full server, before the welcome or after it", () => {
  network.latest.refuse(ErrorCode.BUSY, 1000);
  expect([status, wait()]).toMatchObject([{ after: "lost" }, 1500]);
  vi.advanceTimersToNextTimer();
  network.latest.welcome();
  network.latest.refuse(ErrorCode.BUSY, 1000);
  network.latest.drop(1013);
  expect([status, wait()]).toMatchObject([{ after: "lost" }, 2000]);
});

test("waits grow too when a full server welcomes a newcomer and then sends it away", () => {
  const fail = () => {
    network.latest.welcome();
    network.latest.refuse(ErrorCode.BUSY, 20_000);
    network.latest.drop(1013);
  };
  expect(waitsAfter(3, fail)).toEqual([20_000, 30_000, 60_000]);
});

test("the network's return ends a wait, but not one that the server asked for", () => {
  network.latest.drop();
  connection.check();
  expect(network.sockets).toHaveLength(2);

  network.latest.onopen?.();
  network.latest.refuse(ErrorCode.RESTARTING, 3000);
  connection.check();
  expect(status).toMatchObject({ is: "waiting", after: "restarting" });
  vi.advanceTimersToNextTimer();
  network.latest.drop(1013);
  connection.check();
  expect(status).toMatchObject({ is: "waiting", after: "full" });
});

test("a ban is tried rarely, and counts until the next welcome", () => {
  network.latest.welcome();
  network.latest.refuse(ErrorCode.NOT_ALLOWED, 0, "banned");
  expect(wait()).toBe(15_000);
  vi.advanceTimersToNextTimer();
  network.latest.drop();
  expect(status).toMatchObject({ is: "waiting", after: "banned" });
  vi.advanceTimersToNextTimer();
  network.latest.welcome();
  network.latest.drop();
  expect(status).toMatchObject({ is: "waiting", after: "lost" });
});

test("busy after the welcome refuses a request, and not the socket", () => {
  network.latest.welcome();
  network.latest.refuse(ErrorCode.BUSY, 1000);
  expect(status.is).toBe("live");
});

test.each([
  ["its error", () => network.latest.refuse(ErrorCode.REPLACED)],
  ["its close code", () => network.latest.drop(4001)],
])("replaced by %s, it stops for good", (_, replace) => {
  network.latest.welcome();
  replace();
  connection.check();
  vi.advanceTimersByTime(600_000);
  expect([status.is, network.sockets.length]).toEqual(["replaced", 1]);
});

test("an unknown message is ignored, and an unreadable one costs the socket", () => {
  network.latest.welcome();
  const field99 = [0x9a, 0x06, 0];
  network.latest.onmessage?.({ data: new Uint8Array(field99).buffer });
  expect(status.is).toBe("live");
  network.latest.onmessage?.({ data: new Uint8Array([0xff]).buffer });
  expect(status.is).toBe("waiting");
});

describe("a route to the table's node", () => {
  const suggest = (route: number) => network.latest.say({ case: "reroute", value: { route } });
  const routes = () => network.sockets.map((socket) => socket.route);
  const RANDOM = 2 ** 30;

  test("is taken once nothing is under way, and the old socket is left for the server to close", () => {
    const old = network.latest;
    old.welcome();
    atRest = false;
    suggest(7);
    expect(routes()).toEqual([RANDOM]);
    atRest = true;
    old.say({ case: "pong", value: {} });
    expect(routes()).toEqual([RANDOM, 7]);
    expect(old.closed).toBe(false);

    network.latest.welcome();
    old.refuse(ErrorCode.REPLACED);
    expect(status.is).toBe("live");
  });

  test("is not followed round a load balancer that ignores it, but is when the table moves later", () => {
    network.latest.welcome();
    suggest(7);
    network.latest.welcome();
    suggest(8);
    vi.advanceTimersByTime(60_000);
    expect(routes()).toEqual([RANDOM, 7]);
    suggest(9);
    expect(routes()).toEqual([RANDOM, 7, 9]);
  });

  test("is given up with the socket that it led to", () => {
    network.latest.welcome();
    suggest(7);
    network.latest.welcome();
    network.latest.drop();
    vi.advanceTimersByTime(wait() ?? 0);
    expect(routes()).toEqual([RANDOM, 7, RANDOM]);
    expect(network.sockets[0]?.closed).toBe(true);
  });

  test.each([
    ["is full", () => network.latest.refuse(ErrorCode.BUSY, 12_000)],
    ["refuses the handshake", () => network.latest.drop()],
  ])("whose node %s costs no wait, does not show the player as away, and is not taken again", (_, fail) => {
    network.latest.welcome();
    suggest(7);
    fail();
    expect([routes(), network.sockets[0]?.closed]).toEqual([[RANDOM, 7, RANDOM], false]);
    network.latest.welcome();
    suggest(7);
    expect([routes().length, status.is]).toEqual([3, "live"]);
  });

  test("that fails is made up for once, and then the usual waits apply", () => {
    network.latest.welcome();
    suggest(7);
    network.latest.drop();
    network.latest.drop();
    expect([routes().length, status.is, network.sockets[0]?.closed]).toEqual([3, "waiting", true]);
  });

  test("is forgotten when the player leaves that table", () => {
    network.latest.welcome();
    atRest = false;
    suggest(7);
    atRest = true;
    network.latest.say({ case: "left", value: {} });
    expect(routes()).toEqual([RANDOM]);
  });
});

test.each([
  { where: "a cluster that answers", cluster: true, answers: true, after: "waiting" },
  { where: "a cluster that is out of reach", cluster: true, answers: false, after: "silent" },
  { where: "a single server", cluster: false, answers: true, after: "silent" },
])("four seconds of silence from $where leave the connection $after", async ({ cluster, answers, after }) => {
  network.latest.welcome({ cluster });
  network.latest.answersPings = false;
  network.answersProbes = answers;
  await vi.advanceTimersByTimeAsync(4000);
  expect(status.is).toBe(after);
});
