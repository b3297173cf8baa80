// The start page, and why a table cannot be entered.

const en = {
  start: {
    tagline: "Foretell your tricks. Take exactly that many.",
    name: "Your name",
    guest: "Guest",
    nameMissing: "Enter a name first.",
    codeMissing: "Enter the table’s code.",
    password: "Password to create a table",
    create: "Create a table",
    bots: "Play against bots",
    or: "or join your friends",
    code: "Table code",
    join: "Join",
    invited: "You are invited to table",
    takeSeat: "Take a seat",
    watch: "Watch the game",
    back: "Back to the start",
    busy: "The server is busy and starts no new games for now. You can still join a table.",
    credit: "An unofficial version of Ken Fisher’s game.",
    licences: "Licences",
  },
  obstacles: {
    notFound: "There is no table with this code. It may have expired: ask for a new link.",
    full: "This table is full: all six seats are taken.",
    running: "A game is under way at this table. You can watch, and take a seat when it is over.",
    noRoomToWatch: "This table has no room for another watcher.",
    wrongPassword: "That is not the password. Whoever runs this server knows it.",
    badName: "A name has 1 to 24 characters, and no control characters.",
  },
  otherTable: {
    title: "You already have a table",
    detail: (here: string, there: string) => `To join table ${there}, you must leave table ${here}.`,
    go: "Leave and join",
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
    guest: "Gast",
    nameMissing: "Gib zuerst einen Namen ein.",
    codeMissing: "Gib den Code des Tisches ein.",
    password: "Passwort zum Eröffnen eines Tisches",
    create: "Tisch eröffnen",
    bots: "Gegen Bots spielen",
    or: "oder setz dich zu Freunden",
    code: "Tisch-Code",
    join: "Beitreten",
    invited: "Du bist eingeladen an Tisch",
    takeSeat: "Platz nehmen",
    watch: "Zuschauen",
    back: "Zurück zum Start",
    busy: "Der Server ist ausgelastet und startet gerade keine neuen Spiele. Beitreten kannst du trotzdem.",
    credit: "Eine inoffizielle Fassung des Spiels von Ken Fisher.",
    licences: "Lizenzen",
  },
  obstacles: {
    notFound: "Zu diesem Code gibt es keinen Tisch. Vielleicht ist er abgelaufen: Frag nach einem neuen Link.",
    full: "Dieser Tisch ist voll: Alle sechs Plätze sind besetzt.",
    running: "An diesem Tisch läuft ein Spiel. Du kannst zuschauen und danach Platz nehmen.",
    noRoomToWatch: "An diesem Tisch kann niemand mehr zuschauen.",
    wrongPassword: "Das Passwort stimmt nicht. Wer diesen Server betreibt, kennt es.",
    badName: "Ein Name hat 1 bis 24 Zeichen und keine Steuerzeichen.",
  },
  otherTable: {
    title: "Du hast schon einen Tisch",
    detail: (here, there) => `Um Tisch ${there} beizutreten, musst du Tisch ${here} verlassen.`,
    go: "Tisch wechseln",
  },
  otherSeat: {
    title: "Dieser Link führt zu einem anderen Platz",
    detail: "Nimmst du ihn, gibt dieser Browser seinen bisherigen Platz auf.",
    go: "Platz wechseln",
  },
};

export const start = { en, de };
