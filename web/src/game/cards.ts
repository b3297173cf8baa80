import { Card, type Play, Suit, Trump } from "../net/protocol";

const RANKS = 13;

const suitNames = { [Suit.RED]: "red", [Suit.BLUE]: "blue", [Suit.GREEN]: "green", [Suit.YELLOW]: "yellow" } as const;
export type SuitName = (typeof suitNames)[keyof typeof suitNames];

/** Also names a Trump: the schema numbers both alike. */
export function suitName(suit: Suit | Trump | undefined): SuitName | undefined {
  return suitNames[suit as keyof typeof suitNames];
}

export function suitOf(card: Card): SuitName | undefined {
  return card < Card.WIZARD ? suitName(Math.ceil(card / RANKS)) : undefined;
}

export function rankOf(card: Card): number {
  return ((card - 1) % RANKS) + 1;
}

export function isTrump(card: Card, trump: Trump | undefined): boolean {
  return trump !== undefined && trump !== Trump.NONE && suitOf(card) === suitName(trump);
}

export interface HeldCard {
  card: Card;
  /** Tells one Wizard or Jester from the next, and stays the same while other cards come and go. */
  key: string;
}

/** Jesters, each suit rising, then Wizards. Trump has no say, so that no card moves when it is chosen. */
export function sortHand(hand: Card[]): HeldCard[] {
  const place = (card: Card) => (card === Card.JESTER ? 0 : card);
  const sorted = [...hand].sort((a, b) => place(a) - place(b));
  return sorted.map((card, index) => ({ card, key: `${card}.${index - sorted.indexOf(card)}` }));
}

/** The first suit in the trick, unless a Wizard came before it. It explains a refusal; the server decides. */
export function suitToFollow(trick: Play[]): SuitName | undefined {
  const first = trick.find(({ card }) => card !== Card.JESTER);
  return first && suitOf(first.card);
}
