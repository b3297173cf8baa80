// The special cards: their names, their rules, and what they do at the table.
// Where a sentence takes `who`, it speaks to the player when that is undefined.

type Who = string | undefined;

const en = {
  special: {
    title: "Special cards",
    intro: "A table may add one of each to the deck. You may play them at any time, even if you could follow suit.",
    names: {
      dragon: "Dragon",
      fairy: "Fairy",
      bomb: "Bomb",
      werewolf: "Werewolf",
      juggler: "Juggler",
      cloud: "Cloud",
      shapeshifter: "Shapeshifter",
    },
    rules: {
      dragon: "Beats every card, even a Wizard. Only the Fairy beats it.",
      fairy: "Loses to every card, even a Jester, but beats the Dragon.",
      bomb: "Nobody gets the trick. The best card in it leads next.",
      werewolf: "Its holder swaps it for the turned card, and names trump or none.",
      juggler: "7½ of a suit of your choice. After the trick, all pass a card on.",
      cloud: "9¾ of a suit of your choice. Whoever takes it changes their bid by one.",
      shapeshifter: "A Wizard or a Jester, as you choose.",
    },
    leading:
      "Played first, the Dragon frees all from following suit, like a Wizard. The Fairy and the Bomb leave the suit to the next card, like a Jester. The Juggler and the Cloud set the suit that their player names.",
    whenTurned: "If the Fairy or the Bomb is turned, there is no trump. On any other special card the dealer chooses.",
    playedAs: (card: string, as: string) => `${card} as ${as}`,
    explain: (card: string) => `${card}: what it does`,
  },
  effects: {
    juggler: (suit: string) => `The Juggler counts as ${suit} 7½. After this trick, all pass a card on.`,
    cloud: (suit: string) => `The Cloud counts as ${suit} 9¾. Whoever takes it changes their bid by one.`,
    cloudWithBomb: (suit: string) => `The Cloud counts as ${suit} 9¾. With the Bomb, no bid changes.`,
    lastJuggler: (suit: string) => `The Juggler counts as ${suit} 7½. No cards are left to pass on.`,
    shapeshifter: (as: string) => `The Shapeshifter counts as a ${as}.`,
    fairyWins: "The Fairy beats the Dragon.",
    bombed: (who: Who) => `Bomb! Nobody got that trick. ${who ?? "You"} had the best card.`,
    passing: "After the Juggler, all pass a card to the next player.",
    passTo: (name: string) => `After the Juggler, all pass a card on. Yours goes to ${name}.`,
    passed: "All have passed a card on.",
    exchanged: (gave: string, got: string, from: string) => `You passed on: ${gave}. From ${from} you got: ${got}.`,
    mustChange: (who: Who) => `${who ?? "You"} took the Cloud, and must bid one more or one less.`,
    changed: (who: Who, bid: number) => `The Cloud changed ${who ? `${who}’s` : "your"} bid to ${bid}.`,
    changedByOne: (who: Who) => `The Cloud changed ${who ? `${who}’s` : "your"} bid by one.`,
    swapped: (who: Who, card: string) =>
      `${who ?? "You"} had the Werewolf, took the turned card (${card}) and ${who ? "decides" : "decide"} on trump.`,
    turnedNoTrump: (card: string) => `Turned card: ${card}. There is no trump.`,
    turnedDealer: (card: string) => `Turned card: ${card}. The dealer chooses trump.`,
    forehead: "Cards on the forehead: you see every card but your own.",
  },
};

const de: typeof en = {
  special: {
    title: "Sonderkarten",
    intro: "Ein Tisch kann je eine davon dazunehmen. Du darfst sie immer spielen, auch wenn du bedienen könntest.",
    names: {
      dragon: "Drache",
      fairy: "Fee",
      bomb: "Bombe",
      werewolf: "Werwolf",
      juggler: "Jongleur",
      cloud: "Wolke",
      shapeshifter: "Gestaltwandler",
    },
    rules: {
      dragon: "Schlägt jede Karte, auch Zauberer. Nur die Fee schlägt ihn.",
      fairy: "Verliert gegen jede Karte, auch Narren, aber schlägt den Drachen.",
      bomb: "Niemand bekommt den Stich. Die beste Karte darin spielt aus.",
      werewolf: "Wer ihn hat, tauscht ihn gegen die aufgedeckte Karte und wählt einen Trumpf oder keinen.",
      juggler: "7½ in einer Farbe deiner Wahl. Nach dem Stich geben alle eine Karte weiter.",
      cloud: "9¾ in einer Farbe deiner Wahl. Wer sie bekommt, ändert die Ansage um eins.",
      shapeshifter: "Zauberer oder Narr, ganz wie du willst.",
    },
    leading:
      "Als erste Karte befreit der Drache wie ein Zauberer alle vom Bedienen. Fee und Bombe überlassen die Farbe wie ein Narr der nächsten Karte. Jongleur und Wolke geben die gewählte Farbe vor.",
    whenTurned:
      "Wird die Fee oder die Bombe aufgedeckt, gibt es keinen Trumpf. Bei jeder anderen Sonderkarte wählt der Geber.",
    playedAs: (card, as) => `${card} als ${as}`,
    explain: (card) => `${card}: Erklärung`,
  },
  effects: {
    juggler: (suit) => `Der Jongleur zählt als ${suit} 7½. Nach dem Stich geben alle eine Karte weiter.`,
    cloud: (suit) => `Die Wolke zählt als ${suit} 9¾. Wer sie bekommt, ändert die Ansage um eins.`,
    cloudWithBomb: (suit) => `Die Wolke zählt als ${suit} 9¾. Wegen der Bombe bleiben die Ansagen.`,
    lastJuggler: (suit) => `Der Jongleur zählt als ${suit} 7½. Zum Weitergeben bleibt keine Karte.`,
    shapeshifter: (as) => `Der Gestaltwandler zählt als ${as}.`,
    fairyWins: "Die Fee schlägt den Drachen.",
    bombed: (who) => `Bombe! Den Stich bekam niemand. ${who ? `${who} hatte` : "Du hattest"} die beste Karte.`,
    passing: "Nach dem Jongleur geben alle eine Karte weiter.",
    passTo: (name) => `Nach dem Jongleur geben alle eine Karte weiter. Deine geht an ${name}.`,
    passed: "Alle haben eine Karte weitergegeben.",
    exchanged: (gave, got, from) => `Weitergegeben: ${gave}. Von ${from} bekommen: ${got}.`,
    mustChange: (who) =>
      `${who ? `${who} hat die Wolke und muss` : "Du hast die Wolke und musst"} eins mehr oder weniger ansagen.`,
    changed: (who, bid) => `Die Wolke hat ${who ? `die Ansage von ${who}` : "deine Ansage"} auf ${bid} geändert.`,
    changedByOne: (who) => `Die Wolke hat ${who ? `die Ansage von ${who}` : "deine Ansage"} um eins geändert.`,
    swapped: (who, card) =>
      who
        ? `${who} hatte den Werwolf, nahm die aufgedeckte Karte (${card}) und bestimmt den Trumpf.`
        : `Du hattest den Werwolf, nahmst die aufgedeckte Karte (${card}) und bestimmst den Trumpf.`,
    turnedNoTrump: (card) => `Aufgedeckt: ${card}. Es gibt keinen Trumpf.`,
    turnedDealer: (card) => `Aufgedeckt: ${card}. Der Geber wählt den Trumpf.`,
    forehead: "Karten an die Stirn: Du siehst alle außer deiner eigenen.",
  },
};

export const special = { en, de };
