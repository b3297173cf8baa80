// The connection, and the loss of a seat.

const en = {
  alerts: {
    removed: "The host has removed you from the table.",
    closed: "Your table has closed, or your seat has expired or moved to another device.",
    gameFailed: "The server could not go on with this game. Sorry! You can start a new one.",
    forgotten: "This device has forgotten the seat.",
    linkExpired: "That personal link holds no seat any more.",
  },
  connection: {
    connecting: "Connecting…",
    lost: "No connection. Reconnecting…",
    restarting: "The server is restarting. Back in a moment…",
    full: "The server is full.",
    addressFull: "Too many connections from your network. Close a tab, or wait.",
    banned: "The operator has banned your address from this server.",
    retryIn: (seconds: number) => `Trying again in ${seconds} s.`,
    replaced: "You are playing somewhere else",
    replacedDetail: "Wizard was opened in another tab or on another device, so this tab has stopped.",
    playHere: "Play here instead",
  },
};

const de: typeof en = {
  alerts: {
    removed: "Der Gastgeber hat dich vom Tisch entfernt.",
    closed: "Dein Tisch wurde geschlossen, oder dein Platz ist abgelaufen oder auf ein anderes Gerät umgezogen.",
    gameFailed: "Der Server konnte dieses Spiel leider nicht fortsetzen. Ihr könnt ein neues starten.",
    forgotten: "Dieses Gerät hat den Platz vergessen.",
    linkExpired: "Zu diesem persönlichen Link gehört kein Platz mehr.",
  },
  connection: {
    connecting: "Verbinde …",
    lost: "Keine Verbindung. Verbinde neu …",
    restarting: "Der Server startet neu. Gleich geht es weiter …",
    full: "Der Server ist voll.",
    addressFull: "Zu viele Verbindungen aus deinem Netz. Schließ einen Tab oder warte.",
    banned: "Der Betreiber hat deine Adresse auf diesem Server gesperrt.",
    retryIn: (seconds) => `Neuer Versuch in ${seconds} s.`,
    replaced: "Du spielst woanders",
    replacedDetail: "Wizard wurde in einem anderen Tab oder auf einem anderen Gerät geöffnet. Dieser Tab ruht.",
    playHere: "Hier weiterspielen",
  },
};

export const connection = { en, de };
