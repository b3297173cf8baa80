// The frame of the pages about finished games, a result, and "My games". Loaded with those pages.
import { language } from ".";
import { count } from "./count";

const en = {
  back: "Back",
  retry: "Try again",
  running: "Your game is running.",
  troubles: {
    gone: "This result is no longer on the server. It has expired or was deleted, or the link is incomplete.",
    busy: "The server is busy with running games. Try again in a moment.",
    limited: "Too many requests have come from your network. Try again in a moment.",
    unreachable: "The server cannot be reached. Check your connection.",
    failed: "The server could not answer. Try again later.",
  },
  result: "Result",
  play: "Play Wizard",
  remembered: "What this browser remembers of it",
  games: {
    empty: "The games that you finish appear here.",
    kept: (most: number) => `Only this browser keeps the list, up to ${most} games.`,
    measures: { wins: "Wins", score: "Mean score", exact: "Exact bids" },
    winsOf: (wins: number, games: number) => `${wins} of ${games}`,
    trend: (games: number) => `Over time: each point is the mean of up to ${games} games.`,
    trendOf: (what: string, first: string, last: string) => `${what} over time, from ${first} to ${last}`,
    list: "Games",
    place: (place: number, of: number) => `Place ${place} of ${of}`,
    more: "Show more",
    move: "Move to another device",
    moveDetail: "Open this link there. Whoever has it can see these games.",
    moveLink: "Link to your games",
    clear: "Clear the list",
    clearDetail: "This browser forgets your games. Their results stay on the server, but only their links lead there.",
    offer: (games: number) => `This link brings ${count(games, "game")}. Add them to “My games” in this browser?`,
    add: "Add them",
    noRoom: (room: number) => `There is room for only ${room} more.`,
    cut: "The link is incomplete, so some games are missing. Copy it again, to its end.",
  },
};

const de: typeof en = {
  back: "Zurück",
  retry: "Noch einmal versuchen",
  running: "Dein Spiel läuft.",
  troubles: {
    gone: "Dieses Ergebnis liegt nicht mehr auf dem Server. Es ist abgelaufen oder wurde gelöscht, oder der Link ist unvollständig.",
    busy: "Der Server ist mit laufenden Spielen ausgelastet. Versuch es gleich noch einmal.",
    limited: "Aus deinem Netz kamen zu viele Anfragen. Versuch es gleich noch einmal.",
    unreachable: "Der Server ist nicht erreichbar. Prüfe deine Verbindung.",
    failed: "Der Server konnte nicht antworten. Versuch es später noch einmal.",
  },
  result: "Ergebnis",
  play: "Wizard spielen",
  remembered: "Was dieser Browser noch weiß",
  games: {
    empty: "Hier erscheinen die Spiele, die du zu Ende spielst.",
    kept: (most) => `Nur dieser Browser führt die Liste, mit bis zu ${most} Spielen.`,
    measures: { wins: "Siege", score: "Punkte im Schnitt", exact: "Ansagen getroffen" },
    winsOf: (wins, games) => `${wins} von ${games}`,
    trend: (games) => `Im Verlauf: Jeder Punkt ist der Schnitt aus bis zu ${games} Spielen.`,
    trendOf: (what, first, last) => `${what} im Verlauf, von ${first} bis ${last}`,
    list: "Spiele",
    place: (place, of) => `Platz ${place} von ${of}`,
    more: "Mehr zeigen",
    move: "Auf ein anderes Gerät mitnehmen",
    moveDetail: "Öffne dort diesen Link. Wer ihn hat, kann diese Spiele sehen.",
    moveLink: "Link zu deinen Spielen",
    clear: "Liste leeren",
    clearDetail:
      "Dieser Browser vergisst deine Spiele. Die Ergebnisse bleiben auf dem Server, aber nur ihre Links führen hin.",
    offer: (games) => `Dieser Link bringt ${count(games, "Spiel", "Spiele")} mit. In „Meine Spiele“ übernehmen?`,
    add: "Übernehmen",
    noRoom: (room) => `Es ist nur noch Platz für ${room}.`,
    cut: "Der Link ist unvollständig, deshalb fehlen Spiele. Kopiere ihn noch einmal bis zum Ende.",
  },
};

export const pageText = { en, de }[language];
