// What can be read from the states of a game.
import {
  type Card,
  type GameState,
  type LobbyState,
  type Options,
  Phase,
  type Play,
  type RoundScore,
} from "../net/protocol";

export const MIN_SEATS = 3;
export const MAX_SEATS = 6;
const DECK = 60;

export function isAsked(game: GameState): boolean {
  return game.legalSuits.length + game.legalBids.length + game.legalCards.length > 0;
}

/** A bot covers for this player's seat. */
export function isCovered(game: GameState): boolean {
  return game.you !== undefined && game.seats[game.you]?.standIn === true;
}

/** The card that must be played, if there is no choice. Two Wizards are no choice. */
export function forcedCard({ legalCards }: GameState): Card | undefined {
  return new Set(legalCards).size === 1 ? legalCards[0] : undefined;
}

/** With no player connected, the server does not move a game on. Only a watcher can see that. */
export function standsStill({ you, seats }: LobbyState): boolean {
  return you === undefined && !seats.some(({ bot, connected }) => connected && !bot);
}

/** In this round. */
export function tricksTaken(game: GameState): number {
  return game.seats.reduce((sum, { tricks }) => sum + tricks, 0);
}

/** The card whose play led from one state to the next, if that is what happened. */
export function playBetween(before: GameState | undefined, game: GameState): Play | undefined {
  if (before?.phase !== Phase.PLAYING || game.seq !== before.seq + 1) return undefined;
  return game.trick.at(-1) ?? game.lastTrick?.cards.at(-1);
}

/**
 * The table as it is the moment a trick is complete, or nothing if `game` does not end a trick.
 *
 * The server never sends that moment: its state has the trick cleared away, and perhaps the next round dealt.
 */
export function closingView(before: GameState | undefined, game: GameState, rounds: RoundScore[]) {
  if (!before || !game.lastTrick || game.trick.length > 0 || !playBetween(before, game)) return undefined;
  const { cards, winner } = game.lastTrick;
  const nobodyAsked = { turn: undefined, turnElapsedMs: undefined, legalSuits: [], legalBids: [], legalCards: [] };
  const view: GameState = { ...game, ...nobodyAsked, trick: cards };
  if (game.phase === Phase.PLAYING) return view;

  const { phase, round, cards: dealt, dealer, turned, trump } = before;
  const seats = before.seats.map((seat, index) => ({
    ...seat,
    tricks: rounds[round - 1]?.tricks[index] ?? seat.tricks + Number(index === winner),
  }));
  return { ...view, phase, round, cards: dealt, dealer, turned, trump, seats, hand: [] };
}

export function cardsHeld(game: GameState, seat: number): number {
  // A complete trick is counted among those taken.
  const hasPlayed = game.trick.length < game.seats.length && game.trick.some((play) => play.seat === seat);
  return Math.max(0, game.cards - tricksTaken(game) - Number(hasPlayed));
}

/** The sum of the bids that this seat can see, and whether those are all. */
export function bidTotal(game: GameState): { total: number; complete: boolean } {
  return {
    total: game.seats.reduce((sum, seat) => sum + (seat.bid ?? 0), 0),
    complete: game.seats.every((seat) => seat.bid !== undefined),
  };
}

/** Whether a seat has bid, which shows in the order of play even where the bid is hidden. */
export function hasBid(game: GameState, seat: number): boolean {
  if (game.seats[seat]?.bid !== undefined) return true;
  if (game.phase !== Phase.BIDDING || game.turn === undefined) return false;
  const position = (of: number) => (of - game.dealer - 1 + game.seats.length) % game.seats.length;
  return position(seat) < position(game.turn);
}

/** The most rounds that the deck allows a table of that size. */
export function allRounds(seats: number, options?: Pick<Options, "quick">): number {
  const all = Math.floor(DECK / Math.max(seats, MIN_SEATS));
  return options?.quick ? Math.ceil(all / 2) : all;
}
