import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { FakeNetwork } from "../net/fake";
import { Card, ErrorCode, LeftReason, Phase, Stage } from "../net/protocol";
import * as intents from "./intents";
import { type Link, parseLink, typedCode } from "./links";
import { Session } from "./session";
import { isLive } from "./state";

let network: FakeNetwork;
let session: Session;
let stored: string | undefined;

const seats = [{ name: "Ann" }, { name: "Ben" }, { name: "Cy" }];
const lobby = (stage: Stage, more = {}) => ({
  case: "lobbyState" as const,
  value: { code: "CDF234", you: 0, seats, stage, ...more },
});
const game = (seq: number, more = {}) => ({
  case: "gameState" as const,
  value: { seq, you: 0, round: 1, phase: Phase.PLAYING, seats: [{}, {}, {}], legalCards: [Card.RED_7], ...more },
});
const later = (ms: number) => vi.advanceTimersByTimeAsync(ms);

function open(link?: Link): void {
  const saveToken = (token: string) => {
    stored = token;
  };
  session = new Session({
    openSocket: network.open,
    loadToken: () => stored,
    saveToken,
    upgradeTo() {},
    saveRecord() {},
  });
  session.open(link);
}

function returnTo(...states: (ReturnType<typeof lobby> | ReturnType<typeof game>)[]): void {
  network.latest.welcome({ token: "mine", code: "CDF234" });
  network.latest.say(...states);
}

async function loseSocket(): Promise<void> {
  network.latest.drop();
  while (session.state.status.is === "waiting") await later(100);
}

beforeEach(() => {
  vi.useFakeTimers();
  network = new FakeNetwork();
  stored = "mine";
  open();
});
afterEach(() => void vi.clearAllTimers());

describe("a move", () => {
  const move = () => session.move({ card: Card.RED_7 });
  beforeEach(() => {
    returnTo(lobby(Stage.RUNNING), game(5));
    move();
  });

  test("is sent once, and a second click does not answer the next state", async () => {
    move();
    network.latest.say(game(8));
    move();
    expect(network.latest.count("playCard")).toBe(1);
    await later(400);
    move();
    expect(network.latest.sent.at(-1)).toMatchObject({ case: "playCard", value: { seq: 8 } });
  });

  test("is resent until a state answers it, and stale is no error", async () => {
    await later(6000);
    expect(network.latest.count("playCard")).toBe(3);
    network.latest.say(game(6));
    network.latest.refuse(ErrorCode.STALE);
    expect(session.state.toast).toBeUndefined();
    await later(6000);
    expect(network.latest.count("playCard")).toBe(3);
  });

  test.each([
    [5, 1],
    [6, 0],
  ])("at seq 5, with a new socket that finds seq %i, is sent %i more times", async (seq, times) => {
    await loseSocket();
    returnTo(lobby(Stage.RUNNING));
    expect([isLive(session.state), network.latest.count("playCard")]).toEqual([false, 0]);
    network.latest.say(game(seq));
    expect([isLive(session.state), network.latest.count("playCard")]).toEqual([true, times]);
  });

  test("that the rate limit dropped brings a toast, and is resent", async () => {
    network.latest.refuse(ErrorCode.RATE_LIMITED, 100);
    await later(3000);
    expect([session.state.toast?.is, network.latest.count("playCard")]).toEqual(["slowDown", 2]);
  });

  test("is forgotten with a failed game", async () => {
    network.latest.refuse(ErrorCode.GAME_FAILED);
    network.latest.say(lobby(Stage.GATHERING));
    await later(6000);
    expect([session.state.notice, session.state.game, network.latest.count("playCard")]).toEqual([
      "gameFailed",
      undefined,
      1,
    ]);
  });
});

describe("an intent", () => {
  const addBot = () => session.state.lobby && void session.ask(intents.addBot(session.state.lobby));
  beforeEach(() => returnTo(lobby(Stage.GATHERING)));

  test("is sent once while it is unanswered, and once for a double click", async () => {
    addBot();
    network.latest.say(lobby(Stage.GATHERING, { seats: [...seats, {}] }));
    await later(200);
    addBot();
    expect(network.latest.count("addBot")).toBe(1);
    await later(200);
    addBot();
    await later(5000);
    addBot();
    expect(network.latest.count("addBot")).toBe(2);
  });

  test("without a key is sent each time, and one too many brings a toast", async () => {
    for (const rounds of [3, 4, 3]) {
      void session.ask(intents.setOptions({ rounds }));
      network.latest.say(lobby(Stage.GATHERING, { options: { rounds } }));
    }
    expect(network.latest.count("setOptions")).toBe(3);
    for (let rounds = 1; rounds <= 9; rounds++) void session.ask(intents.setOptions({ rounds }));
    await later(0);
    expect(session.state.toast?.is).toBe("slowDown");
  });

  test("waits for the one before it, and gets its own refusal", async () => {
    addBot();
    const started = session.ask(intents.start);
    expect(network.latest.count("startGame")).toBe(0);
    network.latest.say(lobby(Stage.GATHERING, { seats: [...seats, {}] }));
    network.latest.refuse(ErrorCode.BUSY);
    expect([await started, session.state.toast?.is, stored]).toEqual([false, "busy", "mine"]);
  });

  test("is repeated on a new socket only where that is harmless", async () => {
    addBot();
    void session.ask(intents.start);
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    expect(network.sockets.map((socket) => [socket.count("addBot"), socket.count("startGame")])).toEqual([
      [1, 0],
      [0, 1],
      [0, 1],
    ]);
  });

  test("is given up in the end", async () => {
    addBot();
    await later(15_000);
    expect([session.state.toast?.is, session.state.pending]).toEqual(["unanswered", []]);
  });
});

describe("the token", () => {
  test.each([ErrorCode.BUSY, ErrorCode.RESTARTING, ErrorCode.RATE_LIMITED, ErrorCode.NOT_ALLOWED])(
    "survives refusal %i",
    async (code) => {
      network.latest.refuse(code, 500);
      network.latest.drop(1008);
      await later(20_000);
      network.latest.onopen?.();
      expect(network.sockets.length).toBeGreaterThan(1);
      expect([stored, network.latest.sent[0]?.value]).toMatchObject(["mine", { token: "mine" }]);
    },
  );

  const greetedWith = () => {
    network.latest.onopen?.();
    return network.latest.sent[0]?.value;
  };

  test("without a seat gives way to a personal link that holds one, and to no other", () => {
    open({ to: "seat", value: "old" });
    network.latest.welcome({ token: "mine" });
    expect(greetedWith()).toMatchObject({ token: "old" });
    network.latest.welcome({ token: "fresh" });
    expect([stored, session.state.notice, greetedWith()]).toMatchObject(["mine", "linkExpired", { token: "mine" }]);
    open({ to: "seat", value: "good" });
    network.latest.welcome({ token: "mine" });
    network.latest.welcome({ token: "good", code: "CDF234" });
    expect([stored, session.state.otherSeat]).toEqual(["good", false]);
  });

  test("with a seat gives way to a personal link only if the player says so", async () => {
    open({ to: "seat", value: "good" });
    returnTo(lobby(Stage.GATHERING));
    expect(session.state.otherSeat).toBe(true);
    session.forgetOtherSeat();
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    expect([stored, session.state.otherSeat, greetedWith()]).toMatchObject(["mine", false, { token: "mine" }]);
    session.open({ to: "seat", value: "good" });
    returnTo(lobby(Stage.GATHERING));
    session.takeOtherSeat();
    expect(greetedWith()).toMatchObject({ token: "good" });
  });

  test("that a full server turns away may have a seat, so the player chooses", () => {
    open({ to: "seat", value: "good" });
    network.latest.refuse(ErrorCode.BUSY, 15_000);
    expect([session.state.otherSeat, session.state.status.is]).toEqual([true, "waiting"]);
    session.takeOtherSeat();
    expect([session.state.status.is, greetedWith()]).toMatchObject(["connecting", { token: "good" }]);
  });
});

test("the result stays when another player returns to the lobby, and goes with a rematch", () => {
  returnTo(lobby(Stage.FINISHED), game(9, { phase: Phase.FINISHED }));
  network.latest.say(lobby(Stage.GATHERING, { seats: seats.slice(1) }));
  expect(session.state.result?.seats.map(({ name }) => name)).toEqual(["Ann", "Ben", "Cy"]);
  network.latest.say({ case: "scoreboard", value: { rounds: [{ cards: 1 }] } }, lobby(Stage.RUNNING), game(0));
  expect(session.state).toMatchObject({ result: undefined, rounds: [] });
});

test("a finished trick lies on the table for a moment, or until the player is asked", async () => {
  const lastTrick = { cards: [{ seat: 1, card: Card.WIZARD }], winner: 1 };
  returnTo(lobby(Stage.RUNNING), game(5), game(6, { lastTrick, legalCards: [] }));
  await later(1000);
  expect(session.state.closing?.trick).toMatchObject(lastTrick.cards);
  await later(500);
  expect(session.state.closing).toBeUndefined();
  network.latest.say(game(7, { lastTrick, legalCards: [] }));
  expect(session.state.closing).toBeDefined();
  network.latest.say(game(7, { lastTrick }));
  expect(session.state.closing).toBeUndefined();
});

test("the start page pings every 15 s, and sooner once it awaits an answer", async () => {
  network.latest.welcome();
  await later(31_000);
  expect(network.latest.count("ping")).toBe(2);
  network.latest.answersPings = false;
  void session.enter(intents.create("Ann"));
  await later(4000);
  expect(session.state.status.is).toBe("silent");
});

test("a table finds a silent socket within seconds", async () => {
  returnTo(lobby(Stage.GATHERING));
  network.latest.answersPings = false;
  await later(4000);
  expect(isLive(session.state)).toBe(false);
});

test("a watcher watches again on each socket, until the table is gone", async () => {
  open({ to: "watch", value: "CDF234" });
  network.latest.welcome();
  network.latest.say(lobby(Stage.GATHERING, { you: undefined }));
  await loseSocket();
  network.latest.welcome();
  expect(network.latest.count("watchLobby")).toBe(1);
  network.latest.refuse(ErrorCode.NOT_FOUND);
  await later(0);
  expect(session.state).toMatchObject({ lobby: undefined, obstacle: { is: "notFound" }, synced: true });
});

test("a seat that is lost is explained", async () => {
  returnTo(lobby(Stage.GATHERING));
  await loseSocket();
  network.latest.welcome();
  expect(session.state).toMatchObject({ lobby: undefined, notice: "closed" });
  network.latest.say(lobby(Stage.GATHERING), { case: "left", value: { reason: LeftReason.REMOVED } });
  expect(session.state).toMatchObject({ lobby: undefined, notice: "removed" });
});

test("codes are found in links and in what people type", () => {
  expect(parseLink("#join=cdf234).")).toEqual({ to: "join", value: "CDF234" });
  expect(["", "#", "#join=", "#other=1"].map(parseLink)).toEqual([undefined, undefined, undefined, undefined]);
  expect([" cdf-234 ", "http://cards.test/#join=CDF234"].map(typedCode)).toEqual(["CDF234", "CDF234"]);
});

describe("a token that another tab has stored", () => {
  beforeEach(() => {
    stored = "other";
    network.latest.welcome({ token: "mine" });
  });

  test("is not displaced by one without a seat", () => expect(stored).toBe("other"));

  test("gives way when this tab takes a seat", () => {
    stored = "other";
    network.latest.say(lobby(Stage.GATHERING));
    expect(stored).toBe("mine");
  });
});

describe("the table's history", () => {
  const line = (id: string, seatId = "b") => ({ case: "chatMessage" as const, value: { id, seatId, text: id } });
  beforeEach(() => returnTo(lobby(Stage.GATHERING, { seats: [{ id: "a" }, { id: "b" }] })));

  test("has each chat line once, though a new socket brings the latest again", async () => {
    network.latest.say(line("1"), line("2", "a"));
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    network.latest.say(line("1"), line("2", "a"), line("3"));
    expect(session.state.chat.map(({ text, mine }) => [text, mine])).toEqual([
      ["1", false],
      ["2", true],
      ["3", false],
    ]);
  });

  test("keeps the latest hundred notices, and ends with the table", () => {
    for (let n = 1; n <= 120; n++) network.latest.say({ case: "notice", value: { seatId: "b", botMoveCount: n } });
    expect(session.state.notices).toHaveLength(100);
    expect(session.state.notices.at(-1)).toMatchObject({ seat: 1, mine: false, botMoveCount: 120 });
    network.latest.say({ case: "left", value: { reason: LeftReason.ASKED } });
    expect(session.state.notices).toEqual([]);
  });
});
