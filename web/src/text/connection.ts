// The connection, refusals, and the loss of a seat.

const en = {
  notices: {
    removed: "The host has removed you from the table.",
    closed: "Your table has closed, or your seat has expired.",
    gameFailed: "The server could not go on with this game. Sorry! You can start a new one.",
    linkExpired: "That personal link holds no seat any more.",
  },
  toasts: {
    slowDown: "Please slow down a little.",
    tooManyTables: "Too many tables from your network just now. Please slow down and try again shortly.",
    busy: "The server is busy. Try again in a moment.",
    unanswered: "The server did not answer. Please try again.",
    refused: "That is not possible just now.",
  },
  connection: {
    connecting: "Connecting…",
    lost: "No connection. Reconnecting…",
    restarting: "The server is restarting. Back in a moment…",
    full: "The server is full.",
    retryIn: (seconds: number) => `Trying again in ${seconds} s.`,
    replaced: "You are playing somewhere else",
    replacedDetail: "Wizard was opened in another tab or on another device, so this tab has stopped.",
    playHere: "Play here instead",
  },
};

const de: typeof en = {
  notices: {
    removed: "Der Gastgeber hat dich vom Tisch entfernt.",
    closed: "Dein Tisch wurde geschlossen, oder dein Platz ist abgelaufen.",
    gameFailed: "Der Server konnte dieses Spiel leider nicht fortsetzen. Ihr könnt ein neues starten.",
    linkExpired: "Zu diesem persönlichen Link gehört kein Platz mehr.",
  },
  toasts: {
    slowDown: "Bitte etwas langsamer.",
    tooManyTables: "Gerade zu viele Tische aus deinem Netz. Bitte versuch es gleich noch einmal.",
    busy: "Der Server ist ausgelastet. Versuch es gleich noch einmal.",
    unanswered: "Der Server hat nicht geantwortet. Bitte versuch es noch einmal.",
    refused: "Das geht gerade nicht.",
  },
  connection: {
    connecting: "Verbinde …",
    lost: "Keine Verbindung. Verbinde neu …",
    restarting: "Der Server startet neu. Gleich geht es weiter …",
    full: "Der Server ist voll.",
    retryIn: (seconds) => `Neuer Versuch in ${seconds} s.`,
    replaced: "Du spielst woanders",
    replacedDetail: "Wizard wurde in einem anderen Tab oder auf einem anderen Gerät geöffnet. Dieser Tab ruht.",
    playHere: "Hier weiterspielen",
  },
};

export const connection = { en, de };
