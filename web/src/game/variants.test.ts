import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { OptionsSchema } from "../gen/wizard/v1/game_pb";
import { RoundScoreSchema } from "../gen/wizard/v1/server_pb";
import { Card, Phase, Trump } from "../net/protocol";
import { chanceName } from "../text";
import { effectLines } from "./effects";
import { cards, plays, type StateFields, seats, state } from "./harness";
import { lessonsAt, whyTaken } from "./lessons";
import { narrate } from "./narrate";
import { PRESETS, presetOf, presets } from "./options";
import { cardsHeld, closingView, forcedMove } from "./view";

/** Ann's view of a round of three cards. */
const table = (fields: StateFields) =>
  state({ you: 0, round: 3, cards: 3, phase: Phase.PLAYING, seats: [{}, {}, {}], ...fields });
const afterTrick = (trick: string, fields: StateFields = {}): StateFields => ({
  lastTrick: { cards: plays(trick), winner: 1 },
  seats: [{ bid: 0 }, { bid: 2, tricks: 1 }, { bid: 1 }],
  ...fields,
});
const bombed = { lastTrick: { cards: plays("bomb red_9 cloud:blue"), winner: 1, void: true }, voidTricks: 1 };

test.each<[StateFields, string]>([
  [{ trick: plays("red_4 wizard") }, ""],
  [{ trick: plays("dragon red_4") }, "Dragon: Beats every card, even a Wizard. Only the Fairy beats it."],
  [{ trick: plays("fairy dragon") }, "The Fairy beats the Dragon."],
  [{ trick: plays("shapeshifter:jester") }, "The Shapeshifter counts as a Jester."],
  [{ trick: plays("juggler:red") }, "The Juggler counts as Red 7½. After this trick, all pass a card on."],
  [{ trick: plays("juggler:red"), cards: 1 }, "The Juggler counts as Red 7½. No cards are left to pass on."],
  [{ trick: plays("bomb cloud:blue") }, "The Cloud counts as Blue 9¾. With the Bomb, no bid changes."],
  [bombed, "Bomb! Nobody got that trick. Ben had the best card."],
  [
    afterTrick("juggler:red red_9 red_2", { phase: Phase.PASSING }),
    "After the Juggler, all pass a card on. Yours goes to Ben.",
  ],
  [
    afterTrick("juggler:red red_9 red_2", { passed: Card.JESTER, received: Card.BLUE_1 }),
    "You passed on: Jester. From Cy you got: Blue 1.",
  ],
  [afterTrick("red_1 red_9 red_2", { passed: Card.JESTER, received: Card.BLUE_1 }), ""],
  [
    afterTrick("cloud:red wizard red_2", { phase: Phase.CHANGING_BID }),
    "Ben took the Cloud, and must bid one more or one less.",
  ],
  [afterTrick("cloud:red wizard red_2", { bidChange: { seat: 1, by: 1 } }), "The Cloud changed Ben’s bid to 2."],
  [
    afterTrick("cloud:red wizard red_2", { bidChange: { seat: 1 }, seats: [{}, { tricks: 1 }, {}] }),
    "The Cloud changed Ben’s bid by one.",
  ],
  [
    afterTrick("cloud:red wizard red_2", { phase: Phase.BIDDING, seats: [{}, { bid: 3 }, {}] }),
    "The Cloud changed Ben’s bid by one.",
  ],
  [
    { phase: Phase.BIDDING, turned: Card.WEREWOLF, swap: { seat: 2, took: Card.RED_5 } },
    "Cy had the Werewolf, took the turned card (Red 5) and decides on trump.",
  ],
  [{ phase: Phase.BIDDING, turned: Card.FAIRY, trump: Trump.NONE }, "Turned card: Fairy. There is no trump."],
])("effect %#", (fields, line) => {
  expect(effectLines(table(fields), seats).join(" ")).toBe(line);
});

test("the Bomb's trick is nobody's, and still takes a card from each hand", () => {
  const before = table({ seq: 7, trick: plays("bomb red_9") });
  const after = table({ seq: 8, ...bombed });
  expect(cardsHeld(after, 1)).toBe(2);
  expect(narrate(before, after, seats, [])).toEqual([
    "Cy plays Cloud as Blue",
    "Bomb! Nobody got that trick. Ben had the best card.",
  ]);
});

test("secret bids show with the round's last trick", () => {
  const before = table({ seq: 7, trick: plays("red_1 red_9"), seats: [{ bid: 0 }, { bidHidden: true }, {}] });
  const after = table({ seq: 8, round: 4, phase: Phase.BIDDING, lastTrick: { cards: plays("red_1 red_9 red_2") } });
  const rounds = [[], [], [0, 3, 1]].map((bids) => create(RoundScoreSchema, { bids }));
  expect(closingView(before, after, rounds)?.seats.map(({ bid }) => bid)).toEqual([0, 3, 1]);
});

test("a last card is forced, unless it has to be played as something", () => {
  expect(forcedMove(table({ legalCards: cards("dragon") }))).toEqual({ card: Card.DRAGON });
  expect(forcedMove(table({ legalCards: cards("cloud") }))).toBeUndefined();
  expect(forcedMove(table({ legalCards: cards("cloud"), phase: Phase.PASSING }))).toEqual({ pass: Card.CLOUD });
});

test("each preset is recognised, whatever was set before it", () => {
  const before = { secretBids: true, tournament: true, firstGame: true, specialCards: [Card.BOMB] };
  expect(presetOf(create(OptionsSchema, before))).toBeUndefined();
  for (const name of PRESETS) expect(presetOf(create(OptionsSchema, { ...before, ...presets[name] }))).toBe(name);
});

test("a chance is rounded to a tenth, and never certain", () => {
  expect([0.04, 0.1, 0.66, 0.96].map(chanceName)).toEqual(["<5%", "10%", "70%", ">95%"]);
});

test.each([
  ["red_4", "red_9 blue_2", ["follow"]],
  ["red_4", "blue_2 jester", ["discard", "jester"]],
  ["wizard red_4", "red_9", ["wizard"]],
])("after %s, a learner who holds %s is taught %s", (trick, hand, topics) => {
  const game = table({ trick: plays(trick), hand: cards(hand), legalCards: cards(hand) });
  expect(lessonsAt(game, []).map(({ topic }) => topic)).toEqual(topics);
  expect(lessonsAt({ ...game, legalCards: [] }, [])).toEqual([]);
});

test.each([
  ["red_4 red_9 blue_13", "the highest Red, the suit that was played first"],
  ["red_4 blue_2 red_13", "the highest trump"],
  ["red_4 wizard wizard", "the first Wizard"],
])("a learner is told that in %s the second card is %s", (trick, why) => {
  expect(whyTaken(table(afterTrick(trick)), seats)).toBe(`Ben took the last trick with ${why}.`);
});
