import { rankOf, specialName, suitName, suitOf } from "../game/cards";
import { As, Card, type LobbySeat, type Trump } from "../net/protocol";
import { common } from "./common";
import { company } from "./company";
import { connection } from "./connection";
import { hints } from "./hints";
import { host } from "./host";
import { lobby } from "./lobby";
import { refusals } from "./refusals";
import { results } from "./results";
import { rules } from "./rules";
import { special } from "./special";
import { start } from "./start";
import { table } from "./table";

type Language = "en" | "de";

/** The first of the browser's languages that the client speaks. */
export function chooseLanguage(preferred: readonly string[]): Language {
  const languages = preferred.map((tag) => tag.toLowerCase().split("-")[0]);
  return languages.find((language) => language === "en" || language === "de") ?? "en";
}

export const language = chooseLanguage(globalThis.navigator?.languages ?? []);
export const t = {
  ...common[language],
  ...company[language],
  ...connection[language],
  ...hints[language],
  ...host[language],
  ...lobby[language],
  ...results[language],
  ...rules[language],
  ...special[language],
  ...start[language],
  ...table[language],
  refusals: refusals[language],
};

export function cardName(card: Card, as?: As): string {
  const suit = suitOf(card);
  if (suit) return `${t.suits[suit]} ${rankOf(card)}`;
  const special = specialName(card);
  if (!special) return card === Card.WIZARD ? t.wizard : t.jester;
  return as ? t.special.playedAs(t.special.names[special], asName(as)) : t.special.names[special];
}

/** What a card is played as. */
export function asName(as: As): string {
  const suit = suitName(as);
  if (suit) return t.suits[suit];
  return as === As.WIZARD ? t.wizard : t.jester;
}

/** A special card's rule. Empty for any other card. */
export function cardRule(card: Card): string {
  const special = specialName(card);
  return special ? t.special.rules[special] : "";
}

export const namedRule = (card: Card): string => `${cardName(card)}: ${cardRule(card)}`;

/** A chance from 0 to 1, rounded to a tenth. An estimate is never certain, so neither end is shown as such. */
export function chanceName(chance: number): string {
  const percent = (share: number) => share.toLocaleString(language, { style: "percent" });
  const tenths = Math.round(chance * 10);
  if (tenths === 0) return `<${percent(0.05)}`;
  return tenths === 10 ? `>${percent(0.95)}` : percent(tenths / 10);
}

export const listOf = (names: string[]): string => new Intl.ListFormat(language).format(names);

export function trumpName(trump: Trump | undefined): string {
  const suit = suitName(trump);
  if (suit) return t.suits[suit];
  return trump === undefined ? t.table.trumpOpen : t.table.trumpNone;
}

export function seatName(seats: LobbySeat[], seat: number): string {
  return seats[seat]?.name ?? t.seat(seat + 1);
}
