import type { RoundScore } from "../net/protocol";

/** A seat's total after each round. */
export function runningTotals(rounds: RoundScore[], seat: number): number[] {
  let total = 0;
  return rounds.map((round) => {
    total += round.scores[seat] ?? 0;
    return total;
  });
}

export interface Standing {
  seat: number;
  score: number;
  /** From 1. Equal scores share a place. */
  place: number;
}

/** Best first. `tieBreaks` decide between equal scores, as exact bids do in a tournament. */
export function ranking(scores: number[], tieBreaks: number[] = []): Standing[] {
  const lead = (a: number, b: number) =>
    (scores[a] ?? 0) - (scores[b] ?? 0) || (tieBreaks[a] ?? 0) - (tieBreaks[b] ?? 0);
  return scores
    .map((score, seat) => ({ seat, score, place: 1 + scores.filter((_, other) => lead(other, seat) > 0).length }))
    .sort((a, b) => a.place - b.place);
}

/** Round values for a chart's axis, which take in 0 and every score. */
export function axisTicks(scores: number[]): number[] {
  const [low, high] = [Math.min(0, ...scores), Math.max(10, ...scores)];
  const step = [10, 20, 50, 100, 200, 500].find((size) => (high - low) / size <= 5) ?? 1000;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** With a true minus sign, which is as wide as a digit. */
export const points = (score: number): string => String(score).replace("-", "−");
export const signedPoints = (score: number): string => (score > 0 ? `+${score}` : points(score));
