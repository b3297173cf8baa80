// What leads to finished games. The pages themselves bring their own texts.
import { count } from "./count";

const en = {
  results: {
    myGames: "My games",
    review: "Review my game",
    reviewAny: "Review",
    replay: "Replay",
    share: "Share the result",
    link: "Link to the result",
    shareDetail: "Anybody with this link sees the names and all cards of this game.",
    last: "Result of the last game",
    nextBegun: "The next game has begun.",
    toGame: "Go to the game",
    missed: "The game ended while you were away",
    yourPlace: (place: number, points: string) => `Your place: ${place}, with ${points} points.`,
    see: "See the result",
    evening: "This evening",
    latest: "The last game",
    withPoints: (points: string) => `${points} points`,
    player: "Player",
    games: "Games",
    wins: "Wins",
    points: "Points",
    carries: (games: number) => `It also brings along your ${count(games, "game")} in “My games”.`,
    qrHolds: (games: number) => `The QR code has room for the latest ${games} only. The link has them all.`,
  },
};

const de: typeof en = {
  results: {
    myGames: "Meine Spiele",
    review: "Meine Analyse",
    reviewAny: "Analyse",
    replay: "Nachspielen",
    share: "Ergebnis teilen",
    link: "Link zum Ergebnis",
    shareDetail: "Wer diesen Link hat, sieht die Namen und alle Karten dieses Spiels.",
    last: "Ergebnis des letzten Spiels",
    nextBegun: "Das nächste Spiel hat begonnen.",
    toGame: "Zum Spiel",
    missed: "Das Spiel ging ohne dich zu Ende",
    yourPlace: (place, points) => `Dein Platz: ${place}, mit ${points} Punkten.`,
    see: "Ergebnis ansehen",
    evening: "Dieser Abend",
    latest: "Das letzte Spiel",
    withPoints: (points) => `${points} Punkte`,
    player: "Spieler",
    games: "Spiele",
    wins: "Siege",
    points: "Punkte",
    carries: (games) => `Er nimmt auch ${count(games, "Spiel", "Spiele")} aus „Meine Spiele“ mit.`,
    qrHolds: (games) => `In den QR-Code passen nur die letzten ${games}. Der Link enthält alle.`,
  },
};

export const results = { en, de };
