// What a player's games add up to.
import type { MyGame } from "./myGames";

export const MEASURES = ["wins", "score", "exact"] as const;
export type Measure = (typeof MEASURES)[number];

/** A trend looks back over this many games. */
export const TREND_GAMES = 10;

const sum = (games: MyGame[], of: (game: MyGame) => number) => games.reduce((total, game) => total + of(game), 0);

export const wins = (games: MyGame[]): number => games.filter(({ place }) => place === 1).length;

/** The mean score, or else the percentage of games won or of bids made exactly. */
export function measure(what: Measure, games: MyGame[]): number {
  if (what === "wins") return (100 * wins(games)) / games.length;
  if (what === "score") return sum(games, ({ scores, seat }) => scores[seat] ?? 0) / games.length;
  return (100 * sum(games, ({ exact }) => exact)) / sum(games, ({ rounds }) => rounds);
}

/** For each game, oldest first, the measure over it and those just before it. */
export function trend(what: Measure, games: MyGame[]): number[] {
  return games.map((_, index) => measure(what, games.slice(Math.max(0, index + 1 - TREND_GAMES), index + 1)));
}
