// What a first game teaches. It is loaded with the lessons, and so is no part of `t`.
import { count } from "./count";

const en = {
  next: "Next",
  done: "Got it",
  aim: "Three short rounds",
  aimText:
    "Everyone plays one card, and the best card takes them all. That is a trick. You score by foretelling how many tricks you will take.",
  trump: "Trump",
  trumpText: (suit: string) =>
    `After each deal one card is turned, and its suit is trump. This round, any ${suit} card beats every card of another suit. A gold star marks your trumps.`,
  bid: "Your bid",
  bidText:
    "Will your card take the trick? Trumps and high cards often do. If you think so, bid 1, and otherwise 0. A right 0 scores too. Tap a number, and then the button.",
  lead: "You lead",
  leadText:
    "You play first, and may play any card. The others must follow its suit if they can. Tap a card, and then Play.",
  follow: "Following suit",
  followText: (suit: string) =>
    `${suit} was played first, and you hold ${suit}, so you must follow suit. The highest ${suit} takes the trick, unless a trump beats it. Tap a card, and then Play.`,
  discard: "Without that suit",
  discardText: (suit: string) =>
    `${suit} was played first, so whoever holds ${suit} must follow suit. You have none, and may play any card: a trump can win, another suit cannot. Tap a card, and then Play.`,
  wizard: "The Wizard",
  wizardText:
    "A Wizard beats every other card, even a trump. Of two Wizards, the first wins. You may play one at any time, even if you could follow suit. Count it as a trick when you bid.",
  jester: "The Jester",
  jesterText:
    "A Jester loses to every other card. You may play one at any time, even if you could follow suit. Keep it for a trick that you do not want.",
  exact: "Your bid was right",
  exactText: (bid: number, points: number) =>
    `You bid ${bid} and took ${count(bid, "trick")}. An exact bid earns 20, plus 10 for each trick: ${points} points. A miss would have cost 10 for each trick too many or too few.`,
  missed: "Your bid was off",
  missedText: (bid: number, tricks: number, points: number) =>
    `You bid ${bid} and took ${count(tricks, "trick")}. Each trick too many or too few costs 10, so you lose ${points}. An exact bid earns 20, plus 10 for each trick.`,
  hint: "Not sure?",
  hintText: "Tap the light bulb on the table. The coach shows its move, and how likely each bid is to come true.",
  took: (who: string | undefined, how: string) => `${who ?? "You"} took the last trick with ${how}.`,
  with: {
    wizard: "the first Wizard",
    jester: "the first Jester, as all played one",
    trump: "the highest trump",
    suit: (suit: string) => `the highest ${suit}, the suit that was played first`,
  },
};

const de: typeof en = {
  next: "Weiter",
  done: "Verstanden",
  aim: "Drei kurze Runden",
  aimText:
    "Alle legen eine Karte, und die beste gewinnt sie alle. Das ist ein Stich. Punkte bekommst du, wenn du vorhersagst, wie viele Stiche du machst.",
  trump: "Trumpf",
  trumpText: (suit) =>
    `Nach dem Geben wird eine Karte aufgedeckt, und ihre Farbe ist Trumpf. In dieser Runde schlägt ${suit} jede Karte einer anderen Farbe. Deine Trümpfe tragen einen goldenen Stern.`,
  bid: "Deine Ansage",
  bidText:
    "Macht deine Karte den Stich? Trümpfe und hohe Karten schaffen das oft. Wenn ja, sag 1 an, sonst 0. Auch eine richtige 0 bringt Punkte. Tippe auf eine Zahl und dann auf den Knopf.",
  lead: "Du spielst aus",
  leadText:
    "Du beginnst und darfst jede Karte legen. Die anderen müssen ihre Farbe bedienen, wenn sie können. Tippe auf eine Karte und dann auf Spielen.",
  follow: "Farbe bedienen",
  followText: (suit) =>
    `${suit} wurde zuerst gespielt, und du hast ${suit}, also musst du bedienen. Die höchste Karte in ${suit} macht den Stich, wenn kein Trumpf sie schlägt. Tippe auf eine Karte und dann auf Spielen.`,
  discard: "Ohne diese Farbe",
  discardText: (suit) =>
    `${suit} wurde zuerst gespielt, und wer ${suit} hat, muss bedienen. Du hast die Farbe nicht und darfst jede Karte legen: Ein Trumpf kann gewinnen, eine andere Farbe nicht. Tippe auf eine Karte und dann auf Spielen.`,
  wizard: "Der Zauberer",
  wizardText:
    "Ein Zauberer schlägt jede andere Karte, auch Trumpf. Von zweien gewinnt der erste. Du darfst ihn immer spielen, auch wenn du bedienen könntest. Zähl ihn beim Ansagen als Stich.",
  jester: "Der Narr",
  jesterText:
    "Ein Narr verliert gegen jede andere Karte. Du darfst ihn immer spielen, auch wenn du bedienen könntest. Heb ihn für einen Stich auf, den du nicht willst.",
  exact: "Deine Ansage stimmte",
  exactText: (bid, points) =>
    `Du hast ${bid} angesagt und ${count(bid, "Stich", "Stiche")} gemacht. Das bringt 20 und dazu 10 für jeden Stich: ${points} Punkte. Sonst hätte jeder Stich zu viel oder zu wenig 10 gekostet.`,
  missed: "Deine Ansage lag daneben",
  missedText: (bid, tricks, points) =>
    `Du hast ${bid} angesagt und ${count(tricks, "Stich", "Stiche")} gemacht. Jeder Stich zu viel oder zu wenig kostet 10, also verlierst du ${points}. Eine genaue Ansage bringt 20 und dazu 10 für jeden Stich.`,
  hint: "Unsicher?",
  hintText:
    "Tippe auf die Glühbirne am Tisch. Der Coach zeigt seinen Zug und wie wahrscheinlich jede Ansage eintrifft.",
  took: (who, how) => `${who ? `${who} hat` : "Du hast"} den letzten Stich mit ${how} gemacht.`,
  with: {
    wizard: "dem ersten Zauberer",
    jester: "dem ersten von lauter Narren",
    trump: "dem höchsten Trumpf",
    suit: (suit) => `der höchsten Karte der ausgespielten Farbe ${suit}`,
  },
};

export const lessons = { en, de };
