import * as intents from "../../session/intents";
import { seatName, t } from "../../text";
import { IntentButton } from "../Button";
import { useTurnSeconds } from "./Clock";
import type { TableProps } from "./Table";

/** After this long on one turn, the server lets any other player call in the stand-in. */
const COVER_AFTER_SECONDS = 60;

/** Whatever holds up the game, with the way out of it. */
export function Interruption({ lobby, game }: TableProps) {
  const taken = useTurnSeconds(game) ?? 0;
  const { you, turn } = game;
  if (game.paused || game.waiting) {
    return (
      <div class="interruption">
        <p role="status">{game.waiting ? t.table.waiting : t.table.paused}</p>
        {game.paused && you !== undefined && (
          <IntentButton look="primary" icon="play" intent={intents.resume}>
            {t.table.resume}
          </IntentButton>
        )}
      </div>
    );
  }
  if (you === undefined || turn === undefined || turn === you || taken < COVER_AFTER_SECONDS) return null;
  if (lobby.seats[turn]?.bot || game.seats[turn]?.standIn) return null;
  return (
    <div class="offer">
      <IntentButton icon="bot" intent={intents.cover(turn)}>
        {t.table.cover(seatName(lobby.seats, turn))}
      </IntentButton>
    </div>
  );
}
