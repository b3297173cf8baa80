import { type GameState, type LobbySeat, Phase, type RoundScore } from "../net/protocol";
import { cardName, seatName, t, trumpName } from "../text";
import { isAsked, isCovered, playBetween } from "./view";

/** What a screen reader says of the step from one state to the next. */
export function narrate(before: GameState | undefined, game: GameState, seats: LobbySeat[], rounds: RoundScore[]) {
  const name = (seat: number) => seatName(seats, seat);
  const lines: string[] = [];
  const finished = game.phase === Phase.FINISHED;
  const newRound = game.round !== before?.round;

  const play = playBetween(before, game);
  if (play) lines.push(t.said.plays(name(play.seat), cardName(play.card)));
  if (play && game.trick.length === 0 && game.lastTrick) lines.push(t.table.takesTrick(name(game.lastTrick.winner)));
  const myScore = game.you === undefined ? undefined : rounds.at(-1)?.scores[game.you];
  if (play && (newRound || finished) && myScore !== undefined) lines.push(t.said.scored(myScore));
  if (finished) return before?.phase === Phase.FINISHED ? lines : [...lines, t.end.over];

  if (newRound) lines.push(t.table.roundOf(game.round, game.rounds));
  if (game.trump !== undefined && (newRound || before?.trump === undefined)) {
    lines.push(`${t.table.trump}: ${trumpName(game.trump)}`);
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
