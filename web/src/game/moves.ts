import type { WireMove } from "../net/protocol";
import type { Move } from "../session/mover";
import { cardName, t } from "../text";
import { suitName } from "./cards";

/** Nothing for a kind of move that a later server has added. */
export function fromWire({ kind, as }: WireMove): Move | undefined {
  if (kind.case === "card") return as ? { card: kind.value, as } : { card: kind.value };
  if (kind.case === "pass") return { pass: kind.value };
  if (kind.case === "bid") return { bid: kind.value };
  return kind.case === "trump" ? { suit: kind.value } : undefined;
}

export function moveName(move: Move): string {
  if ("card" in move) return cardName(move.card, move.as);
  if ("pass" in move) return t.log.pass(cardName(move.pass));
  if ("bid" in move) return t.log.bid(move.bid);
  const suit = suitName(move.suit);
  return suit ? t.log.trump(t.suits[suit]) : t.log.noTrump;
}

/** No two moves have the same name. */
export const isSameMove = (a: Move, b: Move): boolean => moveName(a) === moveName(b);
