// How to play.

const en = {
  rules: {
    title: "How to play",
    aim: "The aim",
    aimText:
      "Say how many tricks you will take, then take exactly that many. Round 1 deals one card each, round 2 two, and so on until the deck runs out.",
    deck: "The deck",
    deckText: "It has 60 cards: 1 to 13 in each of four suits, four Wizards and four Jesters.",
    trick: "A trick",
    trickText:
      "Everyone plays one card. Follow the suit that was played first if you can. If you have none of it, play any card. The highest trump, or else the highest card of that suit, takes the trick, and the winner leads the next.",
    trump: "Trump",
    trumpText:
      "After the deal one card is turned, and its suit beats all others. On a Wizard the dealer chooses the suit. On a Jester, or with no card left, there is no trump.",
    special: "Wizards and Jesters",
    specialText:
      "You may play them at any time. The first Wizard takes the trick, and if it comes before any suit, nobody has to follow. A Jester loses, unless all play Jesters: then the first wins.",
    variants: "Variants",
    score: "Points",
    scoreText:
      "An exact bid earns 20, plus 10 for each trick. Otherwise you lose 10 for each trick too many or too few. The highest total wins.",
  },
};

const de: typeof en = {
  rules: {
    title: "So wird gespielt",
    aim: "Das Ziel",
    aimText:
      "Sag an, wie viele Stiche du machst, und mach dann genau so viele. In Runde 1 gibt es eine Karte, in Runde 2 zwei, und so weiter, bis der Stapel aufgebraucht ist.",
    deck: "Die Karten",
    deckText: "Es gibt 60 Karten: 1 bis 13 in vier Farben, dazu vier Zauberer und vier Narren.",
    trick: "Ein Stich",
    trickText:
      "Alle legen eine Karte. Bediene die zuerst gespielte Farbe, wenn du kannst. Hast du sie nicht, darfst du jede Karte legen. Der höchste Trumpf, sonst die höchste Karte dieser Farbe, macht den Stich, und wer ihn macht, spielt wieder aus.",
    trump: "Trumpf",
    trumpText:
      "Nach dem Geben wird eine Karte aufgedeckt, deren Farbe alle anderen sticht. Bei einem Zauberer wählt der Geber die Farbe. Bei einem Narren oder leerem Stapel gibt es keinen Trumpf.",
    special: "Zauberer und Narren",
    specialText:
      "Du darfst sie immer spielen. Der erste Zauberer macht den Stich, und liegt er vor jeder Farbe, muss niemand bedienen. Ein Narr verliert, außer unter lauter Narren: Dann gewinnt der erste.",
    variants: "Varianten",
    score: "Punkte",
    scoreText:
      "Eine genaue Ansage bringt 20 Punkte und 10 für jeden Stich. Sonst kostet jeder Stich zu viel oder zu wenig 10. Die höchste Summe gewinnt.",
  },
};

export const rules = { en, de };
