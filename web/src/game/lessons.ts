// What a first game explains, and when.
import { Card, type GameState, type LobbySeat, Phase, type RoundScore } from "../net/protocol";
import { language, seatName, t } from "../text";
import { lessons } from "../text/lessons";
import { suitName, suitOf, suitToFollow } from "./cards";
import { isolated } from "./names";
import { isAsked } from "./view";

const text = lessons[language];

export interface Lesson {
  /** A topic is taught once. */
  topic: string;
  title: string;
  text: string;
  /** Shown above the text. */
  cards: Card[];
}

/** The lessons that fit this moment, in order. They come only at the player's turn, while the table waits. */
export function lessonsAt(game: GameState, rounds: RoundScore[]): Lesson[] {
  if (!isAsked(game) || game.paused) return [];
  const { round, phase, hand, trick, turned } = game;
  const bidding = phase === Phase.BIDDING;
  const trump = suitName(game.trump);
  const inView = [...hand, ...trick.map(({ card }) => card)];
  const lesson = (topic: "aim" | "bid" | "wizard" | "jester" | "hint", ...cards: Card[]): Lesson => {
    return { topic, title: text[topic], text: text[`${topic}Text`], cards };
  };
  return [
    round === 1 && bidding && lesson("aim", Card.RED_4, Card.RED_11, Card.RED_7),
    bidding && lastScore(game, rounds),
    round === 1 &&
      trump &&
      turned && { topic: "trump", title: text.trump, text: text.trumpText(t.suits[trump]), cards: [turned] },
    round === 1 && bidding && lesson("bid", ...hand),
    phase === Phase.PLAYING && howToPlay(game),
    inView.includes(Card.WIZARD) && lesson("wizard", Card.WIZARD),
    inView.includes(Card.JESTER) && lesson("jester", Card.JESTER),
    round === 2 && bidding && lesson("hint"),
  ].filter((fitting) => typeof fitting === "object");
}

function lastScore({ round, you = 0 }: GameState, rounds: RoundScore[]): Lesson | undefined {
  const last = rounds[round - 2];
  if (!last) return undefined;
  const [bid = 0, tricks = 0, points = 0] = [last.bids[you], last.tricks[you], last.scores[you]];
  return bid === tricks
    ? { topic: "exact", title: text.exact, text: text.exactText(bid, points), cards: [] }
    : { topic: "missed", title: text.missed, text: text.missedText(bid, tricks, -points), cards: [] };
}

function howToPlay({ trick, hand }: GameState): Lesson | undefined {
  if (trick.length === 0) return { topic: "lead", title: text.lead, text: text.leadText, cards: hand };
  const suit = suitToFollow(trick);
  if (!suit) return undefined;
  const topic = hand.some((card) => suitOf(card) === suit) ? "follow" : "discard";
  const cards = trick.map(({ card }) => card);
  return { topic, title: text[topic], text: text[`${topic}Text`](t.suits[suit]), cards };
}

/** Who took the last trick, and why. It needs no trump, which may by now be the next round's. */
export function whyTaken({ lastTrick, you }: GameState, seats: LobbySeat[]): string | undefined {
  const best = lastTrick?.cards.find(({ seat }) => seat === lastTrick.winner);
  if (!lastTrick || !best) return undefined;
  const suit = suitOf(best.card);
  let how = best.card === Card.WIZARD ? text.with.wizard : text.with.jester;
  if (suit) how = suit === suitToFollow(lastTrick.cards) ? text.with.suit(t.suits[suit]) : text.with.trump;
  return text.took(best.seat === you ? undefined : isolated(seatName(seats, best.seat)), how);
}
