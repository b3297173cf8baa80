// The steps of a replay. The server sends each position of a round, so no rule of the game is known here.
import { fromWire, moveName } from "../game/moves";
import { isolated } from "../game/names";
import { tricksTaken } from "../game/view";
import type { Position } from "../gen/wizard/v1/result_pb";
import { type GameState, Phase } from "../net/protocol";
import { t } from "../text";
import { replayText } from "../text/replay";
import type { ReplayPage } from "./pages";

export type Stride = "move" | "trick" | "round";
export type Direction = -1 | 1;
export type Place = Pick<ReplayPage, "round" | "move">;

/** Stands for a round's last position, while that round has not been loaded. */
const ROUND_END = 999;

/** Whether the move that led to this position was the last of a trick. */
function endsTrick(positions: Position[], move: number): boolean {
  return positions[move - 1]?.move?.kind.case === "card" && positions[move]?.state?.trick.length === 0;
}

/** Where a step by tricks stops: at the deal, before the first card, at each full trick, and at the end. */
function trickStops(positions: Position[]): number[] {
  const firstCard = positions.findIndex(({ move }) => move?.kind.case === "card");
  const last = positions.length - 1;
  return [...positions.keys()].filter((move) => [0, firstCard, last].includes(move) || endsTrick(positions, move));
}

/** Where a step leads, or nothing at either end of the game. `positions` are those of the round of `from`. */
export function step(
  from: Place,
  by: Stride,
  way: Direction,
  positions: Position[],
  rounds: number,
): Place | undefined {
  const { round, move } = from;
  const last = positions.length - 1;
  const stops = { move: [...positions.keys()], trick: trickStops(positions), round: round < rounds ? [0] : [0, last] }[
    by
  ];
  const next = way > 0 ? stops.find((stop) => stop > move) : stops.filter((stop) => stop < move).at(-1);
  if (next !== undefined) return { round, move: next };
  if (round + way < 1 || round + way > rounds) return undefined;
  return { round: round + way, move: way < 0 && by !== "round" ? ROUND_END : 0 };
}

/** The table after `move` moves. Nobody is asked, and a full trick still lies there. */
export function tableAt(positions: Position[], move: number, hands: ReplayPage["hands"]): GameState | undefined {
  const position = positions[move];
  if (!position?.state) return undefined;
  const { state } = position;
  const trick = endsTrick(positions, move) ? (state.lastTrick?.cards ?? []) : state.trick;
  const table = { ...state, trick, legalSuits: [], legalBids: [], legalCards: [] };
  if (hands === "own") return table;

  const bids = new Map<number | undefined, number>();
  for (const { seat, move: made } of positions.slice(0, move)) {
    if (made?.kind.case === "bid") bids.set(seat, made.kind.value);
  }
  const seats = state.seats.map((seat, index) => ({ ...seat, bid: bids.get(index), bidHidden: false, hand: [] }));
  return { ...table, seats, hand: position.hands[state.you ?? 0]?.cards ?? [] };
}

/** What led to the position after `move` moves, as far as `table` shows it. `names` go by seat. */
export function describe(positions: Position[], move: number, table: GameState, names: string[], open: boolean) {
  const nameOf = (seat: number) => isolated(names[seat] ?? "");
  const { seat = 0, move: wire, byStandIn } = positions[move - 1] ?? {};
  const made = wire && fromWire(wire);
  if (!made) return [replayText.deals(nameOf(table.dealer), table.cards)];

  const name = byStandIn ? replayText.standIn(nameOf(seat)) : nameOf(seat);
  if ("bid" in made) {
    return [table.seats[seat]?.bid === undefined ? replayText.bidsInSecret(name) : t.said.bids(name, made.bid)];
  }
  if ("pass" in made && !open && seat !== table.you) return [replayText.picks(name)];
  if (!("card" in made)) return [`${name}: ${moveName(made)}`];
  const plays = t.said.plays(name, moveName(made));
  const taken = endsTrick(positions, move) ? table.lastTrick : undefined;
  if (!taken || taken.void) return [plays];
  return taken.winner === seat ? [replayText.andTakes(plays)] : [plays, t.table.takesTrick(nameOf(taken.winner))];
}

/** The trick that is on the table, from 1, or 0 before the play. */
export function trickNumber(table: GameState): number {
  if (table.phase === Phase.CHOOSING_TRUMP || table.phase === Phase.BIDDING) return 0;
  return tricksTaken(table) + Number(table.trick.length > 0 && table.trick.length < table.seats.length);
}
