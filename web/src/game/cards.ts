import { As, Card, type Play, Suit, Trump } from "../net/protocol";

const RANKS = 13;

const suitNames = { [Suit.RED]: "red", [Suit.BLUE]: "blue", [Suit.GREEN]: "green", [Suit.YELLOW]: "yellow" } as const;
export type SuitName = (typeof suitNames)[keyof typeof suitNames];

const specialNames = {
  [Card.DRAGON]: "dragon",
  [Card.FAIRY]: "fairy",
  [Card.BOMB]: "bomb",
  [Card.WEREWOLF]: "werewolf",
  [Card.JUGGLER]: "juggler",
  [Card.CLOUD]: "cloud",
  [Card.SHAPESHIFTER]: "shapeshifter",
} as const;
export type SpecialName = (typeof specialNames)[keyof typeof specialNames];
export const SPECIAL_CARDS: Card[] = Object.keys(specialNames).map(Number);

export function specialName(card: Card): SpecialName | undefined {
  return specialNames[card as keyof typeof specialNames];
}

/** What a card can be played as. Most cards leave no choice. */
export function waysToPlay(card: Card): As[] {
  if (card === Card.JUGGLER || card === Card.CLOUD) return [As.RED, As.BLUE, As.GREEN, As.YELLOW];
  return card === Card.SHAPESHIFTER ? [As.WIZARD, As.JESTER] : [];
}

/** Also names a Trump, and the suit that a card is played as: the schema numbers all three alike. */
export function suitName(suit: Suit | Trump | As | undefined): SuitName | undefined {
  return suitNames[suit as keyof typeof suitNames];
}

export function suitOf(card: Card, as?: As): SuitName | undefined {
  return suitName(card < Card.WIZARD ? Math.ceil(card / RANKS) : as);
}

export function rankOf(card: Card): number {
  return ((card - 1) % RANKS) + 1;
}

/** The Juggler and the Cloud rank between two numbers. */
export function fractionalRank(card: Card): string | undefined {
  return card === Card.JUGGLER ? "7½" : card === Card.CLOUD ? "9¾" : undefined;
}

export function isTrump(card: Card, trump: Trump | undefined, as?: As): boolean {
  return trump !== undefined && trump !== Trump.NONE && suitOf(card, as) === suitName(trump);
}

export interface HeldCard {
  card: Card;
  /** Tells one Wizard or Jester from the next, and stays the same while other cards come and go. */
  key: string;
}

const LOSERS = [Card.BOMB, Card.FAIRY, Card.JESTER];
const WINNERS = [Card.WEREWOLF, Card.JUGGLER, Card.CLOUD, Card.SHAPESHIFTER, Card.WIZARD, Card.DRAGON];
const HAND_ORDER = [...LOSERS, ...Array.from({ length: 4 * RANKS }, (_, index) => Card.RED_1 + index), ...WINNERS];

/** The cards that lose, each suit rising, then those that win. Trump has no say, so that no card moves when it is chosen. */
export function sortHand(hand: Card[]): HeldCard[] {
  const sorted = [...hand].sort((a, b) => HAND_ORDER.indexOf(a) - HAND_ORDER.indexOf(b));
  return sorted.map((card, index) => ({ card, key: `${card}.${index - sorted.indexOf(card)}` }));
}

/** The first suit in the trick, unless a Wizard or the Dragon came first. It explains a refusal; the server decides. */
export function suitToFollow(trick: Play[]): SuitName | undefined {
  const first = trick.find(({ card, as }) => !LOSERS.includes(card) && as !== As.JESTER);
  return first && suitOf(first.card, first.as);
}
