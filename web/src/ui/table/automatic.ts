// The two moves that the page makes for its player.
import { useEffect } from "preact/hooks";
import { moveName } from "../../game/moves";
import { forcedMove, isCovered } from "../../game/view";
import { playForcedCards } from "../../preferences";
import { t } from "../../text";
import { useCompany } from "../company/context";
import { useObserved, useSession } from "../hooks";
import { turnElapsedMs } from "./Clock";
import type { TableProps } from "./props";
import { mayMove, type Selection } from "./selection";

/** The selected move must reach the server before the limit, also over a slow line and from a throttled tab. */
const SEND_AHEAD_MS = 1500;
/** Long enough to see the card before, and that it is one's turn. */
const FORCED_AFTER_MS = 700;

/** Explains the turn limit, and makes the selected move just before a bot would make another. */
export function useTurnLimit({ lobby, game }: TableProps, { chosen, canConfirm }: Selection): void {
  const { session, state } = useSession();
  const { tell } = useCompany();
  const limit = game.you === undefined ? 0 : (lobby.options?.turnSeconds ?? 0);
  useEffect(() => {
    if (limit > 0) tell(t.log.turnLimit(limit), "urgent");
  }, [limit]);

  useEffect(() => {
    const elapsed = turnElapsedMs(game, state);
    if (limit === 0 || !canConfirm || !chosen || elapsed === undefined) return undefined;
    const send = () => {
      if (session.state.game === game && session.move(chosen.move)) {
        tell(t.log.selectionSent(moveName(chosen.move)), "urgent");
      }
    };
    const timer = setTimeout(send, limit * 1000 - Math.min(SEND_AHEAD_MS, limit * 500) - elapsed);
    return () => clearTimeout(timer);
  }, [limit, canConfirm, chosen, game]);
}

/** Plays the only legal card, if the player wants that. It does not take a seat back from the stand-in. */
export function useForcedCard({ game }: TableProps): void {
  const { session, state } = useSession();
  const { tell } = useCompany();
  const wanted = useObserved(playForcedCards) && mayMove(game, state) && !isCovered(game);
  useEffect(() => {
    const move = wanted && forcedMove(game);
    if (!move) return undefined;
    const play = () => {
      if (session.state.game?.seq === game.seq && session.move(move)) tell(t.log.forcedCard(moveName(move)), "quiet");
    };
    const timer = setTimeout(play, FORCED_AFTER_MS);
    return () => clearTimeout(timer);
  }, [wanted, game.seq]);
}
