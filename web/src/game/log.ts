// The table's log: notices, chat and this page's own remarks, in words and in order.
import { NoticeKind, type WireMove } from "../net/protocol";
import type { ChatLine, TableNotice } from "../session/history";
import type { State } from "../session/state";
import { t } from "../text";
import { fromWire, moveName } from "./moves";
import { isolated } from "./names";

export const MAX_ENTRIES = 200;
/** With more lines than this waiting to pass, the older ones are left to the log, unless they concern the player. */
const MAX_WAITING = 2;

export interface Entry {
  id: number;
  text: string;
  /** When it arrived, by Date.now. Unknown for a chat line from before the player came. */
  at?: number;
  /** Set for a chat line. */
  speaker?: { seatId: string; name: string; isMe: boolean };
  /** A `quiet` entry is only listed. The others also pass over the screen, and an `urgent` one is never skipped. */
  priority: "quiet" | "normal" | "urgent";
}

export interface Log {
  /** The table that the entries belong to. */
  code?: string;
  /** The session's latest serial that has been taken in. */
  serial: number;
  /** The id of the latest entry. It counts on from table to table. */
  latest: number;
  entries: Entry[];
}

export const emptyLog: Log = { serial: 0, latest: 0, entries: [] };

/** Takes in what is new in the session. It returns the same log if nothing is. */
export function follow(
  log: Log,
  { lobby, notices, chat, serial }: Pick<State, "lobby" | "notices" | "chat" | "serial">,
): Log {
  if (lobby?.code === log.code && serial === log.serial) return log;
  const leftTable = log.code !== undefined && log.code !== lobby?.code;
  const news = [...notices, ...chat].filter((item) => item.serial > log.serial).sort((a, b) => a.serial - b.serial);
  const entries = news.map((item) => ("kind" in item ? noticeEntry(item) : chatEntry(item)));
  const start = { ...log, code: lobby?.code, serial, entries: leftTable ? [] : log.entries };
  return entries.filter(({ text }) => text).reduce(withEntry, start);
}

export function withEntry(log: Log, entry: Omit<Entry, "id">): Log {
  const id = log.latest + 1;
  return { ...log, latest: id, entries: [...log.entries, { ...entry, id }].slice(-MAX_ENTRIES) };
}

/** The entries that have yet to pass over the screen, after the one with the id `passed`. */
export function waitingLines(entries: Entry[], passed: number): Entry[] {
  const waiting = entries.filter(({ id, priority }) => id > passed && priority !== "quiet");
  return waiting.filter(({ priority }, index) => priority === "urgent" || index >= waiting.length - MAX_WAITING);
}

function chatEntry({ seatId, name, text, at, earlier, mine }: ChatLine): Omit<Entry, "id"> {
  const speaker = { seatId, name, isMe: mine };
  return earlier ? { text, speaker, priority: "quiet" } : { text, speaker, at, priority: "normal" };
}

function noticeEntry(notice: TableNotice): Omit<Entry, "id"> {
  const { kind, mine, at } = notice;
  const isOwnDoing = mine && [NoticeKind.JOINED, NoticeKind.PAUSED, NoticeKind.RESUMED, NoticeKind.HINT].includes(kind);
  // An announcement has a banner of its own.
  const priority = isOwnDoing || kind === NoticeKind.ANNOUNCEMENT ? "quiet" : mine ? "urgent" : "normal";
  return { text: noticeText(notice), at, priority };
}

const wordings: Partial<Record<NoticeKind, keyof typeof t.happened>> = {
  [NoticeKind.JOINED]: "joined",
  [NoticeKind.LEFT]: "left",
  [NoticeKind.REMOVED]: "removed",
  [NoticeKind.COVERED]: "covered",
  [NoticeKind.TIMED_OUT]: "timedOut",
  [NoticeKind.RETURNED]: "returned",
  [NoticeKind.HOST]: "host",
  [NoticeKind.PAUSED]: "paused",
  [NoticeKind.RESUMED]: "resumed",
  [NoticeKind.CLAIM]: "claim",
  [NoticeKind.HANDED_OVER]: "handedOver",
  [NoticeKind.HINT]: "hint",
};

/** Empty for a kind that a later server has added. */
function noticeText({ kind, mine, name = "", text = "", botMoveCount, botMoves }: TableNotice): string {
  if (kind === NoticeKind.ANNOUNCEMENT) return t.log.announcement(text);
  const wording = wordings[kind];
  if (!wording) return "";
  if (!mine) return t.happened[wording](isolated(name));
  if (botMoveCount === 0) return t.happenedToYou[wording];
  const listed = [...(botMoveCount > botMoves.length ? ["…"] : []), ...botMoves.map(wireMoveName)].join(", ");
  return `${t.happenedToYou[wording]}. ${t.log.botMoves(botMoveCount, listed)}`;
}

function wireMoveName(wire: WireMove): string {
  const move = fromWire(wire);
  return move ? moveName(move) : "?";
}
