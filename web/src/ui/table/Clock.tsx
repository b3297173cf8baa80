import { standsStill } from "../../game/view";
import type { GameState } from "../../net/protocol";
import { isLive, type State } from "../../session/state";
import { t } from "../../text";
import { useEverySecond, useSession } from "../hooks";

/** Without a limit, the clock appears only when a turn is taking a while. */
const SHOW_AFTER_SECONDS = 5;
const URGENT_SECONDS = 5;

/** For how long the seat in turn has been asked, if its clock is known to run. */
export function turnElapsedMs(game: GameState, state: State): number | undefined {
  if (game.turnElapsedMs === undefined || game.paused || game.waiting || !isLive(state)) return undefined;
  if (state.lobby && standsStill(state.lobby)) return undefined;
  return game.turnElapsedMs + performance.now() - state.gameAt;
}

/** The same in whole seconds, with a new render for each. */
export function useTurnSeconds(game: GameState): number | undefined {
  useEverySecond();
  const elapsed = turnElapsedMs(game, useSession().state);
  return elapsed === undefined ? undefined : Math.floor(elapsed / 1000);
}

export function Clock({ game, limitSeconds }: { game: GameState; limitSeconds: number }) {
  const taken = useTurnSeconds(game);
  if (taken === undefined || (!limitSeconds && taken < SHOW_AFTER_SECONDS)) return null;
  const shown = limitSeconds ? Math.max(0, limitSeconds - taken) : taken;
  return (
    <span
      class="clock"
      role="timer"
      translate={false}
      aria-label={limitSeconds ? t.table.secondsLeft(shown) : t.table.secondsTaken(shown)}
      data-urgent={limitSeconds > 0 && shown <= URGENT_SECONDS}
    >
      {Math.floor(shown / 60)}:{String(shown % 60).padStart(2, "0")}
    </span>
  );
}
