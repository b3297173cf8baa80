import { beforeEach, describe, expect, test } from "vitest";
import { Card, ErrorCode, LeftReason, Phase, Stage } from "../net/protocol";
import { game, later, lobby, loseSocket, network, open, returnTo, seats, session, storage } from "./harness";
import * as intents from "./intents";
import { isLive } from "./state";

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
    network.latest.answer("playCard", { code: ErrorCode.STALE });
    await later();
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

  test("is not given up for the refusal of another request, but for its own", async () => {
    void session.ask(intents.pause);
    network.latest.answer("pauseGame", { code: ErrorCode.NOT_ALLOWED });
    await later(3000);
    network.latest.answer("playCard", { code: ErrorCode.ILLEGAL_MOVE });
    await later(3000);
    expect([session.state.toast?.is, network.latest.count("playCard")]).toEqual(["illegalMove", 2]);
  });

  test("is forgotten with a failed game", async () => {
    network.latest.refuse(ErrorCode.GAME_FAILED);
    network.latest.say(lobby(Stage.GATHERING));
    await later(6000);
    expect([session.state.alert, session.state.game, network.latest.count("playCard")]).toEqual([
      "gameFailed",
      undefined,
      1,
    ]);
  });
});

describe("a request", () => {
  const addBot = () => void session.ask(intents.addBot());
  beforeEach(() => returnTo(lobby(Stage.GATHERING)));

  test("is sent once while it is unanswered, and once for a double click", async () => {
    addBot();
    network.latest.answer("addBot");
    await later(200);
    addBot();
    expect(network.latest.count("addBot")).toBe(1);
    await later(200);
    addBot();
    await later(5000);
    addBot();
    expect(network.latest.count("addBot")).toBe(2);
  });

  test("is settled by the answer with its number, and by no state or other error", async () => {
    const outcomes = Promise.all([session.request(intents.addBot()), session.request(intents.start)]);
    network.latest.say(lobby(Stage.GATHERING, { seats: [...seats, {}] }));
    network.latest.refuse(ErrorCode.RATE_LIMITED);
    network.latest.answer("startGame");
    network.latest.answer("addBot", { code: ErrorCode.LOBBY_FULL });
    expect(await outcomes).toMatchObject([{ code: ErrorCode.LOBBY_FULL }, "done"]);
  });

  test.each([
    [ErrorCode.NOT_ALLOWED, "not_host", "not_host"],
    [ErrorCode.RATE_LIMITED, "max_games_per_ip", "max_games_per_ip"],
    [ErrorCode.RATE_LIMITED, "from_a_later_server", "slowDown"],
    [ErrorCode.NOT_ALLOWED, "constructor", "refused"],
  ])("refused with code %i and cause %s is explained as %s", async (code, cause, is) => {
    void session.ask(intents.start);
    network.latest.answer("startGame", { code, cause });
    await later();
    expect(session.state.toast).toEqual({ is });
  });

  test("one too many brings a toast", async () => {
    for (let rounds = 1; rounds <= 17; rounds++) void session.ask(intents.setOptions({ rounds }));
    await later();
    expect([network.latest.count("setOptions"), session.state.toast?.is]).toEqual([16, "slowDown"]);
  });

  test("is repeated on a new socket only where that is harmless", async () => {
    const outcomes = Promise.all([session.request(intents.addBot()), session.request(intents.removeSeat("ben"))]);
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    expect(network.latest.sent.slice(1)).toMatchObject([{ case: "removeSeat", value: { seatId: "ben" } }]);
    network.latest.answer("removeSeat", { code: ErrorCode.NOT_FOUND, cause: "no_such_seat" });
    expect(await outcomes).toEqual(["unanswered", "done"]);
  });

  test("to leave, whose answer was lost, is not taken for a table that closed", async () => {
    void session.ask(intents.leave);
    await loseSocket();
    network.latest.welcome();
    expect(session.state).toMatchObject({ lobby: undefined, alert: undefined });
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
      expect([storage.token, network.latest.sent[0]?.value]).toMatchObject(["mine", { token: "mine" }]);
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
    expect([storage.token, session.state.alert, greetedWith()]).toMatchObject([
      "mine",
      "linkExpired",
      { token: "mine" },
    ]);
    open({ to: "seat", value: "good" });
    network.latest.welcome({ token: "mine" });
    network.latest.welcome({ token: "good", code: "CDF234" });
    expect([storage.token, session.state.otherSeat]).toEqual(["good", false]);
  });

  test("with a seat gives way to a personal link only if the player says so", async () => {
    open({ to: "seat", value: "good" });
    returnTo(lobby(Stage.GATHERING));
    expect(session.state.otherSeat).toBe(true);
    session.forgetOtherSeat();
    await loseSocket();
    returnTo(lobby(Stage.GATHERING));
    expect([storage.token, session.state.otherSeat, greetedWith()]).toMatchObject(["mine", false, { token: "mine" }]);
    session.open({ to: "seat", value: "good" });
    returnTo(lobby(Stage.GATHERING));
    session.takeOtherSeat();
    expect(greetedWith()).toMatchObject({ token: "good" });
  });

  test("that is forgotten is neither stored nor sent again, and nor is what it had asked", () => {
    returnTo(lobby(Stage.RUNNING), game(5));
    void session.ask(intents.pause);
    session.forgetSeat();
    expect([storage.token, session.state.game]).toEqual([undefined, undefined]);
    network.latest.welcome({ token: "fresh" });
    expect(network.latest.sent).toHaveLength(1);
    expect(network.latest.sent[0]?.value).not.toHaveProperty("token", "mine");
  });

  test("that a full server turns away may have a seat, so the player chooses", () => {
    open({ to: "seat", value: "good" });
    network.latest.refuse(ErrorCode.BUSY, 15_000);
    expect([session.state.otherSeat, session.state.status.is]).toEqual([true, "waiting"]);
    session.takeOtherSeat();
    expect([session.state.status.is, greetedWith()]).toMatchObject(["connecting", { token: "good" }]);
  });
});

test("the result stays when another player returns to the lobby or starts a rematch", async () => {
  returnTo(lobby(Stage.FINISHED), game(9, { phase: Phase.FINISHED }));
  network.latest.say(lobby(Stage.GATHERING, { seats: seats.slice(1) }));
  expect(session.state.result?.seats.map(({ name }) => name)).toEqual(["Ann", "Ben", "Cy"]);
  network.latest.say({ case: "scoreboard", value: { rounds: [{ cards: 1 }] } }, lobby(Stage.RUNNING), game(0));
  expect(session.state).toMatchObject({ result: { game: { seq: 9 } }, rounds: [] });
  await session.leaveResult();
  expect(session.state.result).toBeUndefined();
});

test("the result goes with the player's own rematch", () => {
  returnTo(lobby(Stage.FINISHED), game(9, { phase: Phase.FINISHED }));
  void session.ask(intents.start);
  network.latest.say(lobby(Stage.RUNNING), game(0));
  expect(session.state.result).toBeUndefined();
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
  void session.joining.create("Ann");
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
  network.latest.answer("watchLobby", { code: ErrorCode.NOT_FOUND });
  await later(0);
  expect(session.state).toMatchObject({ lobby: undefined, obstacle: "no_such_table", synced: true });
});

test("a seat that is lost is explained", async () => {
  returnTo(lobby(Stage.GATHERING));
  await loseSocket();
  network.latest.welcome();
  expect(session.state).toMatchObject({ lobby: undefined, alert: "closed" });
  network.latest.say(lobby(Stage.GATHERING), { case: "left", value: { reason: LeftReason.REMOVED } });
  expect(session.state).toMatchObject({ lobby: undefined, alert: "removed" });
});

describe("a token that another tab has stored", () => {
  beforeEach(() => {
    storage.token = "other";
    network.latest.welcome({ token: "mine" });
  });

  test("is not displaced by one without a seat", () => expect(storage.token).toBe("other"));

  test("gives way when this tab takes a seat", () => {
    storage.token = "other";
    network.latest.say(lobby(Stage.GATHERING));
    expect(storage.token).toBe("mine");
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
