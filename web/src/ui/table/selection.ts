import { useRef, useState } from "preact/hooks";
import { sortHand, suitToFollow } from "../../game/cards";
import { isAsked } from "../../game/view";
import { type GameState, Phase } from "../../net/protocol";
import type { Move } from "../../session/mover";
import { DOUBLE_CLICK_MS } from "../../session/outbox";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { useSession } from "../hooks";

/** A card, a bid or a suit that the player can select. */
export interface Choice {
  key: string;
  move: Move;
}

export interface Selection {
  chosen: Choice | undefined;
  canConfirm: boolean;
  /** Selects a choice, or confirms the one that is selected. */
  press(choice: Choice, event: MouseEvent): void;
  confirm(): void;
}

/** Why a seat that is asked to move may not make this move. */
export function whyNot(game: GameState, move: Move): string | undefined {
  if ("bid" in move && game.legalBids.length > 0 && !game.legalBids.includes(move.bid)) {
    return t.table.mustBeUneven(game.cards);
  }
  if ("card" in move && game.legalCards.length > 0 && !game.legalCards.includes(move.card)) {
    const suit = suitToFollow(game.trick);
    return suit ? t.table.mustFollow(t.suits[suit]) : t.toasts.refused;
  }
  return undefined;
}

/** A selection lasts through other players' moves, until it is confirmed, its phase ends or its card is gone. */
export function useSelection(game: GameState): Selection {
  const { session, state } = useSession();
  const [selected, setSelected] = useState<Choice & { during: string }>();
  const lastPress = useRef(Number.NEGATIVE_INFINITY);
  const during = `${game.round} ${game.phase}`;
  const stillThere = game.phase !== Phase.PLAYING || sortHand(game.hand).some(({ key }) => key === selected?.key);
  const chosen = selected?.during === during && stillThere ? selected : undefined;
  const mayMove = isAsked(game) && !game.paused && isLive(state) && state.moving === "no";
  const canConfirm = mayMove && chosen !== undefined && !whyNot(game, chosen.move);

  const confirm = () => {
    if (canConfirm && session.move(chosen.move)) setSelected(undefined);
  };
  const press = (choice: Choice, event: MouseEvent) => {
    // Not every browser counts taps in `detail`. It is 0 for a key.
    const isEcho = event.detail > 1 || (event.detail > 0 && event.timeStamp - lastPress.current < DOUBLE_CLICK_MS);
    lastPress.current = event.timeStamp;
    if (choice.key !== chosen?.key) setSelected({ ...choice, during });
    else if (!isEcho) confirm();
  };
  return { chosen, canConfirm, press, confirm };
}
