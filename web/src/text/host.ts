// What the host may do to the table and its people, and the way back to a seat.

const en = {
  host: {
    title: "Host’s controls",
    remove: (name: string) => `Remove ${name}`,
    removeDetail: "They cannot come back for ten minutes. To keep everybody new out, lock the table.",
    removeInGameDetail: "A bot takes their seat for the rest of this game, and they cannot come back to it.",
    removeYes: "Remove",
    makeHost: (name: string) => `Make ${name} the host`,
    makeHostDetail: "They then set the rules, start the games and may remove anybody, you included.",
    makeHostYes: "Hand over",
    watchers: "Watchers",
    watcher: (n: number) => `Watcher ${n}`,
    cameLast: "Came last",
  },
  settings: {
    title: "The table",
    pace: "Pace",
    paceHint: "Of bots and finished tricks.",
    paces: { relaxed: "Relaxed", normal: "Normal", fast: "Fast" },
    hints: "Hints",
    hintsHint: "Players may ask the coach, and the table is told. Alone among bots you always may.",
    open: "Open to strangers",
    openHint: "Listed on the start page, with your names.",
    locked: "Lock the table",
    lockedHint: "Nobody new sits down or watches.",
  },
  claim: {
    yours: "or get your seat back",
    iAm: (name: string) => `I am ${name}`,
    noneAway: "Is one of these seats yours? Once your old device is gone from the table, you can ask for it here.",
    waiting: (name: string) => `Asking the table for ${name}’s seat…`,
    waitingDetail: "The others have two minutes to say yes. Tell them that it is you.",
    withdraw: "Stop asking",
    ask: "Ask for my seat back",
    asks: (name: string) => `Somebody asks for ${name}’s seat.`,
    answer: "Answer",
    title: (name: string) => `Is this ${name}?`,
    detail:
      "Anybody with the table’s code can ask, so make sure first. With a yes, the new device sees this seat’s cards and plays them, and the old one loses the seat.",
    allow: "Yes, give them the seat",
    deny: "No",
  },
};

const de: typeof en = {
  host: {
    title: "Tisch verwalten",
    remove: (name) => `${name} entfernen`,
    removeDetail:
      "Wer entfernt wird, kann zehn Minuten lang nicht zurück. Soll niemand mehr dazukommen, sperre den Tisch.",
    removeInGameDetail: "Ein Bot übernimmt den Platz für den Rest des Spiels. Wer entfernt wird, kann nicht zurück.",
    removeYes: "Entfernen",
    makeHost: (name) => `${name} zum Gastgeber machen`,
    makeHostDetail: "Der Gastgeber legt die Regeln fest, startet die Spiele und kann alle entfernen, auch dich.",
    makeHostYes: "Übergeben",
    watchers: "Zuschauer",
    watcher: (n) => `Zuschauer ${n}`,
    cameLast: "Kam zuletzt",
  },
  settings: {
    title: "Der Tisch",
    pace: "Tempo",
    paceHint: "Von Bots und fertigen Stichen.",
    paces: { relaxed: "Gemütlich", normal: "Normal", fast: "Flott" },
    hints: "Tipps",
    hintsHint: "Alle dürfen den Coach fragen, und der Tisch erfährt es. Allein unter Bots geht das immer.",
    open: "Offen für alle",
    openHint: "Steht mit euren Namen auf der Startseite.",
    locked: "Tisch sperren",
    lockedHint: "Niemand Neues spielt mit oder schaut zu.",
  },
  claim: {
    yours: "oder hol deinen Platz zurück",
    iAm: (name) => `Ich bin ${name}`,
    noneAway:
      "Gehört dir einer der Plätze? Sobald dein altes Gerät vom Tisch getrennt ist, kannst du hier danach fragen.",
    waiting: (name) => `Du fragst nach dem Platz von ${name} …`,
    waitingDetail: "Die anderen haben zwei Minuten, um zuzustimmen. Sag ihnen, dass du es bist.",
    withdraw: "Anfrage zurückziehen",
    ask: "Meinen Platz zurückholen",
    asks: (name) => `Jemand fragt nach dem Platz von ${name}.`,
    answer: "Antworten",
    title: (name) => `Ist das ${name}?`,
    detail:
      "Fragen kann jeder, der den Code kennt, also vergewissere dich. Nach einem Ja sieht und spielt das neue Gerät die Karten dieses Platzes, und das alte verliert ihn.",
    allow: "Ja, Platz übergeben",
    deny: "Nein",
  },
};

export const host = { en, de };
