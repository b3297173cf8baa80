// The coach's hints, and the way into a first game.

const en = {
  hints: {
    ask: "Ask the coach for a hint",
    bids: (bid: string) => `The coach’s choice: ${bid}. Under each bid is the chance of making it with strong play.`,
    move: (move: string, chance: string) =>
      `The coach’s choice: ${move}. Chance of making your bid with strong play: ${chance}.`,
    other: (move: string, chance: string) => `${move}: ${chance}.`,
    advised: "The coach’s choice",
    chance: (chance: string) => `${chance} chance`,
  },
  firstGame: {
    start: "New here? Learn as you play",
    fullGame: "Play a full game",
  },
};

const de: typeof en = {
  hints: {
    ask: "Den Coach um einen Tipp bitten",
    bids: (bid) => `Tipp vom Coach: ${bid}. Unter jeder Ansage steht ihre Chance bei starkem Spiel.`,
    move: (move, chance) => `Tipp vom Coach: ${move}. Chance auf deine Ansage bei starkem Spiel: ${chance}.`,
    other: (move, chance) => `${move}: ${chance}.`,
    advised: "Tipp vom Coach",
    chance: (chance) => `${chance} Chance`,
  },
  firstGame: {
    start: "Neu hier? Lern es beim Spielen",
    fullGame: "Ganzes Spiel starten",
  },
};

export const hints = { en, de };
