import { expect, test } from "vitest";
import { costliest, type Decision, type Verdict, why } from "./review";

function decision(cost: number, verdict: Verdict, chances = [0.7, 0.3]): Decision {
  const moves = chances.map((chance, bid) => ({ move: { bid }, chance, verdict }));
  return { round: 1, trick: 0, seq: 0, position: 0, made: { bid: 1 }, best: { bid: 0 }, cost, verdict, moves };
}
const costs = (...decisions: Decision[]) => costliest(decisions).map(({ cost }) => cost);

test("a review lists five faults at most, and fills up to three with close calls", () => {
  const mistakes = [11, 16, 12, 15, 13, 14].map((cost) => decision(cost, "mistake"));
  expect(costs(...mistakes)).toEqual([16, 15, 14, 13, 12]);
  const closeCalls = [2, 7, 3].map((cost) => decision(cost, "good"));
  expect(costs(...closeCalls, decision(6, "inaccuracy"))).toEqual([6, 7, 3]);
  expect(costs(decision(0.4, "good"), decision(0, "forced"))).toEqual([]);
});

test.each([
  [[0.68, 0.31], "raises the chance of making the bid from 30% to 70%"],
  [[0.4, 0.6], "falls from 60% to 40%, but it scores more"],
  [[0.5, 0.5], "stays near 50%"],
  [[0, 0], "all but lost either way"],
])("the better move's chance and the played one's, %j, give the reason", (chances, reason) => {
  expect(why(decision(10, "mistake", chances), { bid: 1 })).toContain(reason);
});
