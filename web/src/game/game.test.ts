import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { RoundScoreSchema } from "../gen/wizard/v1/server_pb";
import { Card, Phase, Trump } from "../net/protocol";
import { cardName, chooseLanguage } from "../text";
import { isTrump, sortHand, suitToFollow } from "./cards";
import { cards, plays, seats, state } from "./harness";
import { narrate } from "./narrate";
import { allRounds } from "./options";
import { axisTicks, ranking } from "./scores";
import { closingView, hasBid } from "./view";

test("every card's name agrees with the schema's", () => {
  for (let card = Card.RED_1; card <= Card.SHAPESHIFTER; card++) {
    expect(cardName(card).toUpperCase().replace(" ", "_")).toBe(Card[card]);
    expect(isTrump(card, Trump.GREEN)).toBe(Card[card]?.startsWith("GREEN"));
    expect(isTrump(card, Trump.NONE) || isTrump(card, undefined)).toBe(false);
  }
});

test("a hand is sorted, and equal cards have keys of their own", () => {
  const sorted = sortHand(cards("wizard blue_2 red_13 jester wizard red_2"));
  expect(sorted.map(({ card }) => card)).toEqual(cards("jester red_2 red_13 blue_2 wizard wizard"));
  expect(new Set(sorted.map(({ key }) => key)).size).toBe(6);
});

test.each([
  ["red_4 blue_9", "red"],
  ["jester red_4", "red"],
  ["red_4 wizard", "red"],
  ["jester wizard red_4", undefined],
  ["jester jester", undefined],
  ["dragon red_4", undefined],
  ["fairy bomb red_4", "red"],
  ["juggler:blue red_4", "blue"],
  ["shapeshifter:jester red_4", "red"],
  ["shapeshifter:wizard red_4", undefined],
])("after %s the suit to follow is %s", (trick, suit) => {
  expect(suitToFollow(state({ trick: plays(trick) }).trick)).toBe(suit);
});

test("equal scores share a place", () => {
  expect(ranking([10, 50, 50, -20]).map(({ seat, place }) => [seat, place])).toEqual([
    [1, 1],
    [2, 1],
    [0, 3],
    [3, 4],
  ]);
});

test("an axis takes in zero and every score", () => {
  expect(axisTicks([0])).toEqual([0, 10]);
  expect(axisTicks([-30, 170])).toEqual([-50, 0, 50, 100, 150, 200]);
});

test("the deck sets the number of rounds", () => {
  expect([3, 4, 5, 6].map((seats) => allRounds(seats))).toEqual([20, 15, 12, 10]);
  expect(allRounds(4, { quick: true })).toBe(8);
});

test("a hidden bid shows in the order of play", () => {
  const game = state({ phase: Phase.BIDDING, dealer: 1, turn: 0, seats: [{}, {}, {}] });
  expect([0, 1, 2].map((seat) => hasBid(game, seat))).toEqual([false, false, true]);
});

const lastCard = state({
  seq: 5,
  you: 0,
  phase: Phase.PLAYING,
  round: 1,
  trump: Trump.RED,
  trick: plays("red_2 wizard"),
  seats: [{ bid: 0 }, { bid: 1 }, { bid: 1 }],
});
const nextDeal = state({
  seq: 6,
  you: 0,
  phase: Phase.BIDDING,
  round: 2,
  rounds: 20,
  trump: Trump.BLUE,
  hand: cards("red_1 red_3"),
  legalBids: [0, 1, 2],
  lastTrick: { cards: plays("red_2 wizard blue_5"), winner: 1 },
  seats: [{}, {}, {}],
});
const rounds = [create(RoundScoreSchema, { tricks: [0, 1, 0], scores: [20, 30, -10] })];

test("a round's last trick is shown with that round's trump and bids, and only just after it", () => {
  expect(closingView(lastCard, nextDeal, rounds)).toMatchObject({
    round: 1,
    trump: Trump.RED,
    hand: [],
    legalBids: [],
    trick: plays("red_2 wizard blue_5"),
    seats: [
      { bid: 0, tricks: 0 },
      { bid: 1, tricks: 1 },
      { bid: 1, tricks: 0 },
    ],
  });
  expect(closingView(undefined, nextDeal, rounds)).toBeUndefined();
  expect(closingView({ ...lastCard, seq: 4 }, nextDeal, rounds)).toBeUndefined();
});

test("a step is narrated, and a repeated state is not", () => {
  expect(narrate(lastCard, nextDeal, seats, rounds)).toEqual([
    "Cy plays Blue 5",
    "Ben takes the trick",
    "You score 20",
    "Round 2 of 20",
    "Trump: Blue",
    "Your turn",
  ]);
  expect(narrate(nextDeal, nextDeal, seats, rounds)).toEqual([]);
});

test("the language is the first that the client speaks", () => {
  expect([["fr", "de-CH", "en"], ["en-GB", "de"], ["fr"], []].map(chooseLanguage)).toEqual(["de", "en", "en", "en"]);
});
