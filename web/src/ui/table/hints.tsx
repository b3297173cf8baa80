// The coach's hints at the live table.
import { fromWire } from "../../game/moves";
import { hasChoice } from "../../game/view";
import type { GameState, LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isPending } from "../../session/outbox";
import { t } from "../../text";
import { IntentButton } from "../Button";
import { useSession } from "../hooks";
import type { TableProps } from "./props";
import type { Advice } from "./selection";

/** Among people, hints need the table's option. */
const allowsHints = ({ options, seats, you }: LobbyState): boolean =>
  options?.hints === true || seats.every(({ bot }, seat) => bot || seat === you);

/** The hint for this turn, once the player has asked for it. */
export function useAdvice(game: GameState): Advice[] | undefined {
  const { hint } = useSession().state;
  if (hint?.seq !== game.seq || !hasChoice(game)) return undefined;
  return hint.moves.flatMap(({ move, chance }) => {
    const known = move && fromWire(move);
    return known ? { move: known, chance } : [];
  });
}

export function HintButton({ lobby, game, onAsk }: TableProps & { onAsk(): void }) {
  const { session, state } = useSession();
  if (!allowsHints(lobby) || !hasChoice(game) || game.paused) return null;
  const intent = intents.getHint(game.seq);
  const ask = () => {
    onAsk();
    if (state.hint?.seq !== game.seq) void session.ask(intent);
  };
  const icon = isPending(state.pending, intent) ? "spinner" : "bulb";
  return (
    <span class="ask-coach">
      <IntentButton look="icon" icon={icon} label={t.hints.ask} intent={intent} onClick={ask} />
    </span>
  );
}
