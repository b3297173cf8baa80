// What the special cards and the variants are doing at the table, in words.
// It is read from one state alone, so it is also there after a reload and at any position of a replay.
import { Card, type GameState, type LobbySeat, Phase, type Play, Trump } from "../net/protocol";
import { asName, cardName, namedRule, seatName, t } from "../text";
import { specialName } from "./cards";
import { isolated } from "./names";
import { isOnForehead, justReceived, tricksTaken } from "./view";

/** A seat's name, and `who` the same but nothing for the player's own seat. */
interface Names {
  name(seat: number): string;
  who(seat: number): string | undefined;
}

type Line = string | false | undefined;

const holds = (trick: Play[] | undefined, card: Card) => trick?.some((play) => play.card === card) ?? false;

/** The latest comes last. A game without variants has none. */
export function effectLines(game: GameState, seats: LobbySeat[]): string[] {
  const name = (seat: number) => isolated(seatName(seats, seat));
  const names = { name, who: (seat: number) => (seat === game.you ? undefined : name(seat)) };
  return linesOf(game, names).filter((line) => typeof line === "string");
}

function linesOf(game: GameState, names: Names): Line[] {
  if (game.trick.length === game.seats.length) return [outcome(game, names) || inTrick(game)];
  if (game.phase === Phase.FINISHED) return [outcome(game, names), changingBid(game, names)];
  const played = inTrick(game);
  if (played) return [played];
  if (tricksTaken(game) > 0) return [outcome(game, names), passing(game, names), changingBid(game, names)];
  if (game.phase === Phase.PLAYING) return [];
  return [outcome(game, names), changingBid(game, names), atTheDeal(game, names)];
}

function atTheDeal(game: GameState, { who }: Names): Line {
  const { swap, turned, trump } = game;
  if (isOnForehead(game)) return t.effects.forehead;
  if (swap) return t.effects.swapped(who(swap.seat), cardName(swap.took));
  if (!turned || !specialName(turned)) return undefined;
  return (trump === Trump.NONE ? t.effects.turnedNoTrump : t.effects.turnedDealer)(cardName(turned));
}

/** What the latest special card in the trick does. */
function inTrick(game: GameState): Line {
  const { trick, cards, seats } = game;
  const play = trick.filter(({ card }) => specialName(card)).at(-1);
  if (!play) return undefined;
  const as = asName(play.as);
  const isLastTrick = tricksTaken(game) + Number(trick.length < seats.length) === cards;
  if (play.card === Card.JUGGLER) return isLastTrick ? t.effects.lastJuggler(as) : t.effects.juggler(as);
  if (play.card === Card.CLOUD) return holds(trick, Card.BOMB) ? t.effects.cloudWithBomb(as) : t.effects.cloud(as);
  if (play.card === Card.SHAPESHIFTER) return t.effects.shapeshifter(as);
  if (play.card !== Card.BOMB && holds(trick, Card.DRAGON) && holds(trick, Card.FAIRY)) return t.effects.fairyWins;
  return namedRule(play.card);
}

/** Why the last trick did not go to the highest card. */
function outcome({ lastTrick }: GameState, { who }: Names): Line {
  if (lastTrick?.void) return t.effects.bombed(who(lastTrick.winner));
  return holds(lastTrick?.cards, Card.DRAGON) && holds(lastTrick?.cards, Card.FAIRY) && t.effects.fairyWins;
}

function passing(game: GameState, { name }: Names): Line {
  const { you, seats, passed } = game;
  if (game.phase === Phase.PASSING) {
    return you === undefined ? t.effects.passing : t.effects.passTo(name((you + 1) % seats.length));
  }
  if (!holds(game.lastTrick?.cards, Card.JUGGLER) || tricksTaken(game) === game.cards) return undefined;
  const received = justReceived(game);
  if (you === undefined || !received) return t.effects.passed;
  return t.effects.exchanged(cardName(passed), cardName(received), name((you + seats.length - 1) % seats.length));
}

/** The new bid is not named where it is secret, or where its round is over. */
function changingBid({ phase, lastTrick, bidChange, seats }: GameState, { who }: Names): Line {
  if (!lastTrick || lastTrick.void || !holds(lastTrick.cards, Card.CLOUD)) return undefined;
  const { winner } = lastTrick;
  if (phase === Phase.CHANGING_BID) return t.effects.mustChange(who(winner));
  if (phase === Phase.PASSING) return undefined;
  const bid = bidChange && seats[winner]?.bid;
  return bid === undefined ? t.effects.changedByOne(who(winner)) : t.effects.changed(who(winner), bid);
}
