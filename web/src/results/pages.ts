// The pages about finished games. They need no socket and no seat, and each has a link.
import type { Fragment } from "../session/links";

export interface ReplayPage {
  is: "replay";
  id: string;
  /** The seat at the near side of the table. */
  seat: number;
  /** From 1. */
  round: number;
  /** How many moves of the round have been made. */
  move: number;
  /** With `own`, only what `seat` could see is shown. */
  hands: "all" | "own";
  /** Whether the coach marks the decisions of `seat`. */
  marks: "on" | "off";
}

export interface ReviewPage {
  is: "review";
  id: string;
  seat: number;
  /** The `seq` of the decision that is on the table with its better move, or of the one that is to be tried again. */
  show?: number;
  try?: number;
}

export type Page = { is: "games" } | { is: "result"; id: string } | ReplayPage | ReviewPage;

/** The start of a replay. A review costs the server much, so only a player's own seat is marked unasked. */
export function replayOf(id: string, ownSeat?: number): ReplayPage {
  const marks = ownSeat === undefined ? "off" : "on";
  return { is: "replay", id, seat: ownSeat ?? 0, round: 1, move: 0, hands: "all", marks };
}

export function parsePage(fragment: string): Page | undefined {
  if (/^#games\b/.test(fragment)) return { is: "games" };
  // Chat programs leave a sentence's last full stop or bracket on a link, so each part ends where its letters do.
  const [, is, id] = /^#(result|replay|review)=([\w-]{1,64})/.exec(fragment) ?? [];
  if (!id) return undefined;
  const number = (name: string) => {
    const digits = new RegExp(`&${name}=(\\d{1,4})`).exec(fragment)?.[1];
    return digits === undefined ? undefined : Number(digits);
  };
  const seat = number("seat") ?? 0;
  if (is === "review") return { is, id, seat, show: number("show"), try: number("try") };
  if (is !== "replay") return { is: "result", id };
  const hands = fragment.includes("&hands=own") ? "own" : "all";
  const marks = fragment.includes("&marks=on") ? "on" : "off";
  return { is, id, seat, round: number("round") || 1, move: number("move") ?? 0, hands, marks };
}

export function pageLink(page: Page): Fragment {
  if (page.is === "games") return { to: "games" };
  const { is, id, ...parts } = page;
  const given = Object.entries(parts).filter(([, value]) => value !== undefined);
  return { to: is, value: [id, ...given.map((part) => part.join("="))].join("&") };
}

/** Where the arrow in a page's bar leads when the page was opened by its link. Nothing stands for the start page. */
export function parentOf(page: Page): Page | undefined {
  if (page.is === "review" && (page.show ?? page.try) !== undefined) {
    return { is: "review", id: page.id, seat: page.seat };
  }
  return page.is === "review" || page.is === "replay" ? { is: "result", id: page.id } : undefined;
}

/** The games that a link brings from another device, as `packGames` wrote them. */
export const carriedGames = (fragment: string): string | undefined => /[#&]games=([^&]+)/.exec(fragment)?.[1];
