// The house rules: which go together, the presets, and how long a game they make.
import { Card, type Options } from "../net/protocol";
import type { OptionChange } from "../session/intents";
import { cardName, t } from "../text";
import { SPECIAL_CARDS } from "./cards";
import { MIN_SEATS } from "./view";

const DECK = 60;
const TOURNAMENT_ROUNDS = 10;
const FIRST_GAME_ROUNDS = 3;

/** The rules that are either on or off. */
export const RULES = [
  "firstGame",
  "quick",
  "tournament",
  "unevenBids",
  "canadian",
  "hiddenBids",
  "secretBids",
  "forehead",
] as const;
export type Rule = (typeof RULES)[number];

/** The server refuses these pairs. It also refuses a first game with special cards. */
const EXCLUSIVE: [Rule, Rule][] = [
  ["unevenBids", "hiddenBids"],
  ["unevenBids", "secretBids"],
  ["canadian", "hiddenBids"],
  ["canadian", "secretBids"],
  ["quick", "tournament"],
  ["firstGame", "quick"],
  ["firstGame", "tournament"],
];

export const excludedBy = (rule: Rule): Rule[] =>
  EXCLUSIVE.filter((pair) => pair.includes(rule)).map(([a, b]) => (a === rule ? b : a));

const allOff = (rules: readonly Rule[]): OptionChange => Object.fromEntries(rules.map((rule) => [rule, false]));

/** Switching a rule on switches off those that it excludes. */
export const switchRule = (rule: Rule, on: boolean): OptionChange => ({
  ...allOff(on ? excludedBy(rule) : []),
  [rule]: on,
});

/** The Dragon and the Fairy come together or not at all. */
export const CARD_GROUPS: Card[][] = [
  [Card.DRAGON, Card.FAIRY],
  [Card.BOMB],
  [Card.WEREWOLF],
  [Card.JUGGLER],
  [Card.CLOUD],
  [Card.SHAPESHIFTER],
];

export function switchCards({ specialCards }: Options, group: Card[], on: boolean): OptionChange {
  const wanted = (card: Card) => (group.includes(card) ? on : specialCards.includes(card));
  return { specialCards: SPECIAL_CARDS.filter(wanted), firstGame: false };
}

/** A preset leaves `quick` alone where it can, like the number of rounds: a quick classic game is still classic. */
const VARIANTS = RULES.filter((rule) => rule !== "quick");
const classic = { ...allOff(VARIANTS), specialCards: [] };
export const presets = {
  classic,
  anniversary: { ...classic, specialCards: SPECIAL_CARDS },
  tournament: { ...classic, tournament: true, quick: false, rounds: 0 },
} satisfies Record<string, OptionChange>;
export type Preset = keyof typeof presets;
export const PRESETS = Object.keys(presets) as Preset[];

/** The preset that these options are, if any. */
export function presetOf(options: Options): Preset | undefined {
  return PRESETS.find((name) => {
    const preset: OptionChange = presets[name];
    const sameCards = options.specialCards.length === preset.specialCards?.length;
    return sameCards && VARIANTS.every((rule) => options[rule] === preset[rule]);
  });
}

/** The names of the rules and the special cards that are on. */
export function namesInForce(options: Options): string[] {
  const { specialCards } = options;
  const cards =
    specialCards.length === SPECIAL_CARDS.length ? [t.options.allCards] : specialCards.map((card) => cardName(card));
  return [...RULES.filter((rule) => options[rule]).map((rule) => t.options[rule]), ...cards];
}

/** The most rounds that a table of that size can play. */
export function allRounds(seats: number, options?: Partial<Pick<Options, Rule>>): number {
  if (options?.firstGame) return FIRST_GAME_ROUNDS;
  if (options?.tournament) return TOURNAMENT_ROUNDS;
  const all = Math.floor(DECK / Math.max(seats, MIN_SEATS));
  return options?.quick ? Math.ceil(all / 2) : all;
}
