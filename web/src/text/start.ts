// The start page, and why a table cannot be entered.
import { count } from "./count";

const en = {
  start: {
    tagline: "Foretell your tricks. Take exactly that many.",
    name: "Your name",
    anonymous: "Guest",
    nameMissing: "Enter a name first.",
    codeMissing: "Enter the table’s code.",
    password: "Password to create a table",
    create: "Create a table",
    bots: "Play against bots",
    or: "or join your friends",
    code: "Table code",
    join: "Join",
    busy: "The server is busy and starts no new games for now. You can still join a table.",
    credit: "An unofficial version of Ken Fisher’s game.",
    licences: "Licences",
    legal: "Legal notice and privacy",
  },
  invite: {
    invited: "You are invited to table",
    table: "Table",
    checking: "Looking for the table…",
    takeSeat: "Take a seat",
    watch: "Watch the game",
    watchMeanwhile: "You can watch, and take a seat when it is over.",
    noWatching: "You cannot watch either.",
    back: "Back to the start",
  },
  openTables: {
    title: "Open tables",
    joinOf: (names: string) => `Join ${names}`,
    seats: (taken: number, all: number) => `${taken} of ${all} seats taken`,
    bots: (n: number) => count(n, "bot"),
    rounds: (n: number) => count(n, "round"),
    turnSeconds: (n: number) => `${n} s a turn`,
    showAll: (n: number) => `Show all ${n}`,
  },
  otherTable: {
    title: "You already have a table",
    detail: (here: string, there: string) => `To join table ${there}, you must leave table ${here}.`,
    join: "Leave and join",
    go: "Leave all the same",
  },
  otherSeat: {
    title: "This link leads to another seat",
    detail: "If you take it, this browser gives up any seat that it has now.",
    go: "Take the other seat",
  },
};

const de: typeof en = {
  start: {
    tagline: "Sag deine Stiche voraus. Mach genau so viele.",
    name: "Dein Name",
    anonymous: "Gast",
    nameMissing: "Gib zuerst einen Namen ein.",
    codeMissing: "Gib den Code des Tisches ein.",
    password: "Passwort zum Eröffnen eines Tisches",
    create: "Tisch eröffnen",
    bots: "Gegen Bots spielen",
    or: "oder setz dich zu Freunden",
    code: "Tisch-Code",
    join: "Beitreten",
    busy: "Der Server ist ausgelastet und startet gerade keine neuen Spiele. Beitreten kannst du trotzdem.",
    credit: "Eine inoffizielle Fassung des Spiels von Ken Fisher.",
    licences: "Lizenzen",
    legal: "Impressum und Datenschutz",
  },
  invite: {
    invited: "Du bist eingeladen an Tisch",
    table: "Tisch",
    checking: "Suche den Tisch …",
    takeSeat: "Platz nehmen",
    watch: "Zuschauen",
    watchMeanwhile: "Du kannst zuschauen und danach Platz nehmen.",
    noWatching: "Zuschauen kannst du auch nicht.",
    back: "Zurück zum Start",
  },
  openTables: {
    title: "Offene Tische",
    joinOf: (names) => `Beitreten: ${names}`,
    seats: (taken, all) => `${taken} von ${all} Plätzen besetzt`,
    bots: (n) => count(n, "Bot"),
    rounds: (n) => count(n, "Runde", "Runden"),
    turnSeconds: (n) => `${n} s pro Zug`,
    showAll: (n) => `Alle ${n} zeigen`,
  },
  otherTable: {
    title: "Du hast schon einen Tisch",
    detail: (here, there) => `Um Tisch ${there} beizutreten, musst du Tisch ${here} verlassen.`,
    join: "Tisch wechseln",
    go: "Trotzdem gehen",
  },
  otherSeat: {
    title: "Dieser Link führt zu einem anderen Platz",
    detail: "Nimmst du ihn, gibt dieser Browser seinen bisherigen Platz auf.",
    go: "Platz wechseln",
  },
};

export const start = { en, de };
