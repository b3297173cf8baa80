// The coach's review of one seat's game.
import { moveName } from "../game/moves";
import { As, Card, Suit } from "../net/protocol";
import type { Move } from "../session/mover";
import { chanceName } from "../text";
import { reviewText } from "../text/review";
import { getJson } from "./http";

const FEWEST_SHOWN = 3;
const MOST_SHOWN = 5;
/** A smaller cost, in expected points, is within the noise of the coach's samples. */
const LEAST_COST_SHOWN = 1;

export type Verdict = "forced" | "good" | "inaccuracy" | "mistake";

export interface Judged<M = Move> {
  move: M;
  /** That the seat makes its bid after this move, from 0 to 1. */
  chance: number;
  verdict: Verdict;
}

export interface Decision<M = Move> {
  round: number;
  /** From 1, or 0 before the play. */
  trick: number;
  /** How many moves came before it: in the game, and in its round. */
  seq: number;
  position: number;
  made: M;
  best: M;
  cost: number;
  verdict: Verdict;
  /** Every legal move, best first. Empty if there was only one. */
  moves: Judged<M>[];
}

type MoveJson = Partial<Record<"trump" | "card" | "pass" | "as", string> & { bid: number }>;

function readMove({ trump, card, pass, as, bid = 0 }: MoveJson): Move {
  const named = <Values>(values: Values, name: string) => values[name.toUpperCase() as keyof Values];
  if (card) return as ? { card: named(Card, card), as: named(As, as) } : { card: named(Card, card) };
  if (pass) return { pass: named(Card, pass) };
  return trump ? { suit: named(Suit, trump) } : { bid };
}

/** Resolves to the decisions, or while the coach is at work to the share that is done. */
export async function fetchReview(id: string, seat: number): Promise<Decision[] | number> {
  const answer = await getJson<{ progress: number; decisions?: Decision<MoveJson>[] }>(`${id}/review?seat=${seat}`);
  if (!answer.decisions) return answer.progress;
  return answer.decisions.map((decision) => ({
    ...decision,
    made: readMove(decision.made),
    best: readMove(decision.best),
    moves: decision.moves.map((judged) => ({ ...judged, move: readMove(judged.move) })),
  }));
}

export const isFault = ({ verdict }: { verdict: Verdict }): boolean =>
  verdict === "mistake" || verdict === "inaccuracy";

/** Up to five faults, the costliest first. Where there are under three, close calls fill the list. */
export function costliest(decisions: Decision[]): Decision[] {
  const byCost = decisions.filter(({ cost }) => cost >= LEAST_COST_SHOWN).sort((a, b) => b.cost - a.cost);
  const faults = byCost.filter(isFault);
  const closeCalls = byCost.filter((decision) => !isFault(decision));
  return [...faults, ...closeCalls].slice(0, Math.min(MOST_SHOWN, Math.max(FEWEST_SHOWN, faults.length)));
}

export const judgementOf = ({ moves }: Decision, move: Move): Judged | undefined =>
  moves.find((judged) => moveName(judged.move) === moveName(move));

/** Why the best move beats `move`, by what each does to the chance of making the bid. */
export function why(decision: Decision, move: Move): string {
  const [from = 0, to = 0] = [move, decision.best].map((one) => judgementOf(decision, one)?.chance);
  const [before, after] = [chanceName(from), chanceName(to)];
  if (before === after) return from < 0.05 ? reviewText.lostAnyway : reviewText.sameChance(before);
  return to > from ? reviewText.raises(before, after) : reviewText.paysMore(before, after);
}
