import { effectLines } from "../../game/effects";
import { isSameMove, moveName } from "../../game/moves";
import { Phase } from "../../net/protocol";
import { chanceName, namedRule, t } from "../../text";
import type { TableProps } from "./props";
import type { Selection } from "./selection";

/** More would reach the cards. */
const MOST_EFFECTS = 2;

/** A line at the top of the cloth. Of several, the first that has a text is shown. */
export function Caption({ text, live }: { text: string | undefined; live?: boolean }) {
  return (
    <div class="caption" aria-live={live ? "polite" : undefined}>
      {text && <p key={text}>{text}</p>}
    </div>
  );
}

/** What the player has asked about, or else what the special cards are doing, which the Announcer reads out. */
export function Captions({ lobby, game, selection }: TableProps & { selection: Selection }) {
  const { explained } = selection;
  return (
    <>
      <Caption live text={explained ? namedRule(explained) : adviceLine(game.phase, selection)} />
      <Caption text={effectLines(game, lobby.seats).slice(-MOST_EFFECTS).join(" ")} />
    </>
  );
}

/** The coach's move, and beside it the selected one. Each bid has its chance on its own key. */
function adviceLine(phase: Phase, { advice = [], adviceIsWorded, chosen }: Selection): string | undefined {
  const [best] = advice;
  if (!best || adviceIsWorded) return undefined;
  if (phase === Phase.BIDDING || phase === Phase.CHANGING_BID) return t.hints.bids(moveName(best.move));
  const other = chosen && advice.slice(1).find(({ move }) => isSameMove(move, chosen.move));
  const line = t.hints.move(moveName(best.move), chanceName(best.chance));
  return other ? `${line} ${t.hints.other(moveName(other.move), chanceName(other.chance))}` : line;
}
