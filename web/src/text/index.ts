import { rankOf, suitName, suitOf } from "../game/cards";
import { Card, type LobbySeat, type Trump } from "../net/protocol";
import { common } from "./common";
import { company } from "./company";
import { connection } from "./connection";
import { host } from "./host";
import { lobby } from "./lobby";
import { refusals } from "./refusals";
import { rules } from "./rules";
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
  ...host[language],
  ...lobby[language],
  ...rules[language],
  ...start[language],
  ...table[language],
  refusals: refusals[language],
};

export function cardName(card: Card): string {
  const suit = suitOf(card);
  if (suit) return `${t.suits[suit]} ${rankOf(card)}`;
  return card === Card.WIZARD ? t.wizard : t.jester;
}

export function trumpName(trump: Trump | undefined): string {
  const suit = suitName(trump);
  if (suit) return t.suits[suit];
  return trump === undefined ? t.table.trumpOpen : t.table.trumpNone;
}

export function seatName(seats: LobbySeat[], seat: number): string {
  return seats[seat]?.name ?? t.seat(seat + 1);
}
