// The replay. Loaded with its page.
import { language } from ".";
import { count } from "./count";

const en = {
  deals: (name: string, cards: number) => `${name} deals ${count(cards, "card")} each`,
  standIn: (name: string) => `A bot for ${name}`,
  bidsInSecret: (name: string) => `${name} bids in secret`,
  picks: (name: string) => `${name} picks a card to pass on`,
  andTakes: (plays: string) => `${plays} and takes the trick`,
  scores: (name: string, points: string) => `${name} scores ${points}`,
  handOf: (name: string) => `Cards of ${name}`,
  controls: "Steps",
  position: "Position in the round",
  moveOf: (move: number, moves: number) => `Move ${move} of ${moves}`,
  trick: (trick: number) => `Trick ${trick}`,
  strides: { move: "Move", trick: "Trick", round: "Round" },
  previous: { move: "Previous move", trick: "Previous trick", round: "Previous round" },
  next: { move: "Next move", trick: "Next trick", round: "Next round" },
  view: "View",
  seat: "Seen from the seat of",
  allHands: "All hands open",
  allHandsHint: "Off: only what this seat could see.",
  marks: "Mark the decisions",
  marksHint: "The coach judges each move of this seat.",
  keys: "Keys: ← → for a move, with Shift for a trick, Page Up and Page Down for a round.",
  share: "Share this position",
  link: "Link to this position",
};

const de: typeof en = {
  deals: (name, cards) => `${name} gibt je ${count(cards, "Karte", "Karten")}`,
  standIn: (name) => `Ein Bot für ${name}`,
  bidsInSecret: (name) => `${name} sagt verdeckt an`,
  picks: (name) => `${name} wählt eine Karte zum Weitergeben`,
  andTakes: (plays) => `${plays} und macht den Stich`,
  scores: (name, points) => `${name} bekommt ${points}`,
  handOf: (name) => `Karten von ${name}`,
  controls: "Schritte",
  position: "Stelle in der Runde",
  moveOf: (move, moves) => `Zug ${move} von ${moves}`,
  trick: (trick) => `Stich ${trick}`,
  strides: { move: "Zug", trick: "Stich", round: "Runde" },
  previous: { move: "Voriger Zug", trick: "Voriger Stich", round: "Vorige Runde" },
  next: { move: "Nächster Zug", trick: "Nächster Stich", round: "Nächste Runde" },
  view: "Ansicht",
  seat: "Aus der Sicht von",
  allHands: "Alle Karten offen",
  allHandsHint: "Aus: nur, was dieser Platz sehen konnte.",
  marks: "Entscheidungen markieren",
  marksHint: "Der Coach bewertet jeden Zug dieses Platzes.",
  keys: "Tasten: ← → für einen Zug, mit Umschalt für einen Stich, Bild auf und Bild ab für eine Runde.",
  share: "Diese Stelle teilen",
  link: "Link zu dieser Stelle",
};

export const replayText = { en, de }[language];
