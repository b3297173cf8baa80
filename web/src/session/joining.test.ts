import { create } from "@bufbuild/protobuf";
import { beforeEach, describe, expect, test } from "vitest";
import { LobbySeatSchema, LobbyStateSchema } from "../gen/wizard/v1/server_pb";
import { ErrorCode, Stage } from "../net/protocol";
import { game, later, lobby, loseSocket, network, open, returnTo, seats, session } from "./harness";
import { parseLink } from "./links";
import { claimsToAnswer } from "./seats";
import { typedCode, typedName, typedPassword } from "./typed";

const refusal = (cause: string) => ({ code: ErrorCode.NOT_ALLOWED, cause });

describe("a seated player with an invitation to another table", () => {
  beforeEach(() => {
    open({ to: "join", value: "GHJ567" });
    returnTo(lobby(Stage.RUNNING), game(5));
    void session.joining.leaveForInvite();
  });
  const show = (table: object) => {
    network.latest.say({ case: "lobbyInfo", value: { code: "GHJ567", ...table } });
    network.latest.answer("peekLobby");
  };

  test.each([
    ["has a seat", () => show({ canJoin: true }), 1],
    ["can be watched", () => show({ canWatch: true }), 1],
    ["lets nobody in", () => show({ locked: true }), 0],
    ["is gone", () => network.latest.answer("peekLobby", { code: ErrorCode.NOT_FOUND }), 0],
    ["cannot be checked", () => network.latest.answer("peekLobby", { code: ErrorCode.BUSY }), 0],
  ])("leaves only for a table with room: one that %s", async (_, answer, leaves) => {
    answer();
    await later();
    expect(network.latest.count("leaveLobby")).toBe(leaves);
  });
});

describe("a claim", () => {
  beforeEach(() => {
    open({ to: "join", value: "CDF234" });
    network.latest.welcome({ token: "mine" });
    void session.joining.claim("CDF234", create(LobbySeatSchema, seats[1]));
  });

  test("waits for the table's two minutes, and is asked again on a new socket", async () => {
    await later(60_000);
    await loseSocket();
    network.latest.welcome({ token: "mine" });
    await later(119_000);
    expect([session.state.claiming?.name, network.latest.count("claimSeat")]).toEqual(["Ben", 1]);
    network.latest.answer("claimSeat", refusal("claim_expired"));
    await later();
    expect(session.state).toMatchObject({ claiming: undefined, obstacle: "claim_expired" });
  });

  test("ends when another link is opened", async () => {
    session.open({ to: "join", value: "GHJ567" });
    network.latest.welcome({ token: "mine" });
    await later();
    expect([session.state.claiming, network.latest.count("claimSeat")]).toEqual([undefined, 0]);
  });

  test("that was allowed while the socket was away shows no refusal of its second copy", async () => {
    await loseSocket();
    returnTo(lobby(Stage.RUNNING, { you: 1 }), game(5));
    network.latest.answer("claimSeat", refusal("seat_in_use"));
    await later();
    expect(session.state).toMatchObject({ claiming: undefined, obstacle: undefined, invite: undefined });
  });

  test.each([
    { who: "the host", you: 0, seatId: "ben", answers: true },
    { who: "another player", you: 2, seatId: "ben", answers: false },
    { who: "any player, for the host's seat", you: 2, seatId: "ann", answers: true },
    { who: "a watcher, for the host's seat", you: undefined, seatId: "ann", answers: false },
  ])("is put to $who: $answers", ({ you, seatId, answers }) => {
    const table = create(LobbyStateSchema, { seats, you, host: 0, claims: [{ claim: "1", seatId }] });
    expect(claimsToAnswer(table).length > 0).toBe(answers);
  });
});

test.each([
  ["game_running", { code: "CDF234" }],
  ["no_such_table", undefined],
])("a typed code that is refused with %s leads to the invitation %o", async (cause, invite) => {
  network.latest.welcome();
  void session.joining.join("CDF234", "Di");
  network.latest.answer("joinLobby", refusal(cause));
  await later();
  expect([session.state.obstacle, session.state.invite]).toEqual([cause, invite]);
});

test("codes are found in links and in what people type", () => {
  expect(parseLink("#join=cdf-234).")).toEqual({ to: "join", value: "CDF234" });
  expect(["", "#", "#join=", "#other=1"].map(parseLink)).toEqual([undefined, undefined, undefined, undefined]);
  for (const typed of [" cdf-234 ", "http://cards.test/#join=CDF234", "\u200eＣＤＦ–234"]) {
    expect(typedCode(typed)).toBe("CDF234");
  }
});

test("a pasted name or password loses what cannot be seen, and an emoji keeps its joiners", () => {
  const names = ["Ada\u200e", "\u202aAda\u202c ", "Ada\tL", "👩\u200d🚀"];
  expect(names.map(typedName)).toEqual(["Ada", "Ada", "Ada L", "👩\u200d🚀"]);
  expect(typedPassword("\u200eopen sesame ")).toBe("open sesame");
});
