// What the pages read of a finished game. None of it ever changes, so the latest answers are kept.
import { create, fromBinary } from "@bufbuild/protobuf";
import { tricksTaken } from "../game/view";
import { type RoundReplay, RoundReplaySchema } from "../gen/wizard/v1/result_pb";
import { LobbyStateSchema } from "../gen/wizard/v1/server_pb";
import type { LobbyState } from "../net/protocol";
import { get } from "./http";
import { fetchSummary, type Summary } from "./summary";

const MAX_KEPT = 40;

function keeping<Args extends unknown[], T>(load: (...args: Args) => Promise<T>): (...args: Args) => Promise<T> {
  const kept = new Map<string, Promise<T>>();
  return (...args) => {
    const key = args.join();
    const answer = kept.get(key) ?? load(...args);
    kept.set(key, answer);
    answer.catch(() => kept.delete(key));
    for (const old of [...kept.keys()].slice(0, -MAX_KEPT)) kept.delete(old);
    return answer;
  };
}

export const loadSummary = keeping(fetchSummary);

export const loadRound = keeping(async (id: string, round: number, seat: number): Promise<RoundReplay> => {
  const replay = fromBinary(
    RoundReplaySchema,
    await get(`${id}/rounds/${round}?seat=${seat}`, "application/x-protobuf"),
  );
  // A live table explains the last trick of the round before. Somebody who opens this round has not seen it.
  for (const { state } of replay.positions) if (state && tricksTaken(state) === 0) state.lastTrick = undefined;
  return replay;
});

/** The game's seats, in the form that the table draws. */
export function lobbyOf({ names, bots }: Summary): LobbyState {
  return create(LobbyStateSchema, { seats: names.map((name, seat) => ({ name, bot: bots[seat], connected: true })) });
}
