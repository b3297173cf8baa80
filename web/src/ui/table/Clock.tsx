import type { GameState } from "../../net/protocol";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { useNow, useSession } from "../hooks";

/** Without a limit, the clock appears only when a turn is taking a while. */
const SHOW_AFTER_SECONDS = 5;
const URGENT_SECONDS = 5;

/** For how many seconds the seat in turn has been asked, if it is asked and that is known. */
export function useTurnSeconds(game: GameState): number | undefined {
  const { state } = useSession();
  const now = useNow();
  if (game.turnElapsedMs === undefined || game.paused || game.waiting || !isLive(state)) return undefined;
  return Math.floor((game.turnElapsedMs + Math.max(0, now - state.gameAt)) / 1000);
}

export function Clock({ game, limitSeconds }: { game: GameState; limitSeconds: number }) {
  const taken = useTurnSeconds(game);
  if (taken === undefined || (!limitSeconds && taken < SHOW_AFTER_SECONDS)) return null;
  const shown = limitSeconds ? Math.max(0, limitSeconds - taken) : taken;
  return (
    <span
      class="clock"
      role="timer"
      aria-label={limitSeconds ? t.table.secondsLeft(shown) : t.table.secondsTaken(shown)}
      data-urgent={limitSeconds > 0 && shown <= URGENT_SECONDS}
    >
      {Math.floor(shown / 60)}:{String(shown % 60).padStart(2, "0")}
    </span>
  );
}
