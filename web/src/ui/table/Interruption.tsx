import { standsStill } from "../../game/view";
import * as intents from "../../session/intents";
import { t } from "../../text";
import { IntentButton } from "../Button";
import type { TableProps } from "./props";

/** Whatever holds up the game, with the way out of it. */
export function Interruption({ lobby, game }: TableProps) {
  const cause = game.waiting
    ? t.table.waiting
    : standsStill(lobby)
      ? t.table.standsStill
      : game.paused && t.table.paused;
  if (!cause) return null;
  return (
    <div class="interruption">
      <p role="status">{cause}</p>
      {game.paused && game.you !== undefined && (
        <IntentButton look="primary" icon="play" intent={intents.resume}>
          {t.table.resume}
        </IntentButton>
      )}
    </div>
  );
}
