import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { ServerMessageSchema } from "../gen/wizard/v1/server_pb";
import { Card, NoticeKind, Suit } from "../net/protocol";
import { changes, initialState } from "../session/state";
import { emptyLog, follow, waitingLines } from "./log";

type Message = NonNullable<MessageInitShape<typeof ServerMessageSchema>["kind"]>;

const table = (code: string): Message => ({
  case: "lobbyState",
  value: { code, you: 0, seats: [{ id: "ann" }, { id: "ben" }] },
});
const about = (seatId: string, kind: NoticeKind, more = {}): Message => ({
  case: "notice",
  value: { kind, seatId, name: seatId, ...more },
});
const says = (text: string, earlier = false): Message => ({
  case: "chatMessage",
  value: { id: text, seatId: "ben", text, earlier },
});

/** Ann's log after these messages. */
function logOf(...messages: Message[]) {
  let [state, log] = [initialState, emptyLog];
  for (const kind of [table("ABCDEF"), ...messages]) {
    state = { ...state, ...changes(state, create(ServerMessageSchema, { kind }).kind, 0) };
    log = follow(log, state);
  }
  return log.entries;
}
const texts = (entries: { text: string }[]) => entries.map(({ text }) => text);

test("every kind of notice has words, for the player and for others, and an unknown kind is left out", () => {
  const kinds = Object.values(NoticeKind).filter((kind): kind is NoticeKind => typeof kind === "number" && kind > 0);
  for (const seat of ["ann", "ben"]) {
    expect(new Set(texts(logOf(...kinds.map((kind) => about(seat, kind))))).size).toBe(kinds.length);
  }
  expect(logOf(about("ben", 99 as NoticeKind))).toEqual([]);
});

test("a returning player hears the bot's latest moves, and how many there were", () => {
  const botMoves = [
    { kind: { case: "trump", value: Suit.BLUE } },
    { kind: { case: "bid", value: 0 } },
    { kind: { case: "card", value: Card.RED_7 } },
  ];
  expect(texts(logOf(about("ann", NoticeKind.RETURNED, { botMoveCount: 9, botMoves })))).toEqual([
    "You are back. A bot made 9 moves for you: …, Blue as trump, bid 0, Red 7",
  ]);
});

test("in a rush, only the latest lines pass, and whatever concerns the player", () => {
  const entries = logOf(says("old", true), about("ann", NoticeKind.HOST), says("one"), says("two"), says("three"));
  expect(texts(waitingLines(entries, 0))).toEqual(["You are now the host", "two", "three"]);
});

test("the log keeps the latest 200 lines, and belongs to one table", () => {
  const lines = Array.from({ length: 201 }, (_, index) => says(`${index}`));
  const kept = texts(logOf(...lines));
  expect([kept.length, kept[0], kept.at(-1)]).toEqual([200, "1", "200"]);
  expect(texts(logOf(says("here"), table("GHJKMN"), says("there")))).toEqual(["there"]);
});
