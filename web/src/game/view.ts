// What can be read from the states of a game.
import { Card, type GameState, type LobbyState, Phase, type Play, type RoundScore } from "../net/protocol";
import type { Move } from "../session/mover";
import { waysToPlay } from "./cards";

export const MIN_SEATS = 3;
export const MAX_SEATS = 6;

export function isAsked(game: GameState): boolean {
  return game.legalSuits.length + game.legalBids.length + game.legalCards.length > 0;
}

/** A bot covers for this player's seat. */
export function isCovered(game: GameState): boolean {
  return game.you !== undefined && game.seats[game.you]?.standIn === true;
}

/** The card that must be played or passed on, if there is no choice. Two Wizards are no choice, and a Juggler is one. */
export function forcedMove({ legalCards, phase }: GameState): Move | undefined {
  const [card] = legalCards;
  if (card === undefined || new Set(legalCards).size > 1) return undefined;
  if (phase === Phase.PASSING) return { pass: card };
  return waysToPlay(card).length === 0 ? { card } : undefined;
}

/** This seat is asked, and has more than one move. */
export function hasChoice(game: GameState): boolean {
  return game.legalSuits.length > 1 || game.legalBids.length > 1 || (game.legalCards.length > 0 && !forcedMove(game));
}

/** This seat sees the others' cards, and not its own. */
export function isOnForehead({ you, phase, hand, seats }: GameState): boolean {
  const beforePlay = phase === Phase.CHOOSING_TRUMP || phase === Phase.BIDDING;
  return beforePlay && you !== undefined && hand.length === 0 && seats.some((seat) => seat.hand.length > 0);
}

/** The card that this seat got after the Juggler's trick, until the next trick is taken. */
export function justReceived({ received, lastTrick }: GameState): Card | undefined {
  return received && lastTrick?.cards.some(({ card }) => card === Card.JUGGLER) ? received : undefined;
}

/** With no player connected, the server does not move a game on. Only a watcher can see that. */
export function standsStill({ you, seats }: LobbyState): boolean {
  return you === undefined && !seats.some(({ bot, connected }) => connected && !bot);
}

/** In this round, with the one that the Bomb took away. */
export function tricksTaken(game: GameState): number {
  return game.seats.reduce((sum, { tricks }) => sum + tricks, game.voidTricks);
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
  if (game.round === before.round && game.phase !== Phase.FINISHED) return view;

  const { phase, round, cards: dealt, dealer, turned, trump } = before;
  const voidTricks = before.voidTricks + Number(game.lastTrick.void);
  const seats = before.seats.map((seat, index) => ({
    ...seat,
    // Secret bids are shown now.
    bid: rounds[round - 1]?.bids[index] ?? seat.bid,
    tricks: rounds[round - 1]?.tricks[index] ?? seat.tricks + Number(index === winner && !game.lastTrick?.void),
  }));
  return { ...view, phase, round, cards: dealt, dealer, turned, trump, seats, voidTricks, hand: [] };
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
  if (game.seats[seat]?.bid !== undefined || game.seats[seat]?.bidHidden) return true;
  if (game.phase !== Phase.BIDDING || game.turn === undefined) return false;
  const position = (of: number) => (of - game.dealer - 1 + game.seats.length) % game.seats.length;
  return position(seat) < position(game.turn);
}
