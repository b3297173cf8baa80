import { type GameState, type LobbySeat, Phase, type RoundScore } from "../net/protocol";
import { cardName, seatName, t, trumpName } from "../text";
import { effectLines } from "./effects";
import { isAsked, isCovered, isOnForehead, playBetween } from "./view";

/** What a screen reader says of the step from one state to the next. */
export function narrate(before: GameState | undefined, game: GameState, seats: LobbySeat[], rounds: RoundScore[]) {
  const name = (seat: number) => seatName(seats, seat);
  const lines: string[] = [];
  const finished = game.phase === Phase.FINISHED;
  const newRound = game.round !== before?.round;

  const play = playBetween(before, game);
  if (play) lines.push(t.said.plays(name(play.seat), cardName(play.card, play.as)));
  const taken = play && game.trick.length === 0 ? game.lastTrick : undefined;
  if (taken && !taken.void) lines.push(t.table.takesTrick(name(taken.winner)));
  const known = before ? effectLines(before, seats) : [];
  const effects = effectLines(game, seats).filter((line) => !known.includes(line));
  const myScore = game.you === undefined ? undefined : rounds.at(-1)?.scores[game.you];
  // A round ends with its last card, or with the change of a bid after that.
  const isNextStep = before?.seq === game.seq - 1;
  if (isNextStep && (newRound || finished) && myScore !== undefined) lines.push(t.said.scored(myScore));
  if (finished) return before?.phase === Phase.FINISHED ? lines : [...lines, ...effects, t.end.over];

  if (newRound) lines.push(t.table.roundOf(game.round, game.rounds));
  if (game.trump !== undefined && (newRound || before?.trump === undefined)) {
    lines.push(`${t.table.trump}: ${trumpName(game.trump)}`);
  }
  lines.push(...effects);
  if (newRound && isOnForehead(game)) {
    lines.push(...game.seats.flatMap(({ hand }, seat) => hand.map((card) => `${name(seat)}: ${cardName(card)}`)));
  }
  game.seats.forEach(({ bid }, seat) => {
    const was = before?.seats[seat];
    if (bid !== undefined && (newRound || was?.bid === undefined)) lines.push(t.said.bids(name(seat), bid));
  });
  // A pause that begins later comes as a notice.
  if (game.paused && !before) lines.push(t.table.paused);
  if (isAsked(game) && !isCovered(game) && !(before?.seq === game.seq && isAsked(before))) lines.push(t.table.yourTurn);
  return lines;
}
