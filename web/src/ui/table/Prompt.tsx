import { suitOf, suitToFollow } from "../../game/cards";
import { isAsked } from "../../game/view";
import { type GameState, Phase } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isLive, type State } from "../../session/state";
import { seatName, t } from "../../text";
import { Button, IntentButton } from "../Button";
import { useSession } from "../hooks";
import { type Selection, whyNot } from "./selection";
import type { TableProps } from "./Table";

/** What the table waits for, and the button that confirms the player's choice. */
export function Prompt({ lobby, game, selection }: TableProps & { selection: Selection }) {
  const { state } = useSession();
  const covered = game.you !== undefined && game.seats[game.you]?.standIn;
  const mine = isAsked(game) && !game.paused && isLive(state);
  const reason = selection.chosen && whyNot(game, selection.chosen.move);
  const heading = covered
    ? t.table.youAreCovered
    : game.you === undefined
      ? t.table.watching
      : mine && t.table.yourTurn;
  return (
    <>
      <p class="prompt">
        {heading && !reason && <strong>{heading}</strong>}
        {reason ? <em role="alert">{reason}</em> : !covered && <span>{situation({ lobby, game }, state)}</span>}
      </p>
      {covered && !selection.canConfirm ? (
        <IntentButton look="primary" intent={intents.reclaim}>
          {t.table.reclaim}
        </IntentButton>
      ) : (
        game.you !== undefined && (
          <Button look="primary" off={!selection.canConfirm} onClick={selection.confirm}>
            {confirmLabel(game, selection)}
          </Button>
        )
      )}
    </>
  );
}

function situation({ lobby, game }: TableProps, state: State): string {
  if (!isLive(state) || game.paused) return "";
  if (state.moving === "unanswered") return t.table.sending;
  if (isAsked(game)) return request(game);
  if (state.closing && game.lastTrick) {
    const { winner } = game.lastTrick;
    return winner === game.you ? t.table.youTakeTrick : t.table.takesTrick(seatName(lobby.seats, winner));
  }
  if (game.turn === undefined || game.turn === game.you) return "";
  const name = seatName(lobby.seats, game.turn);
  if (game.phase === Phase.CHOOSING_TRUMP) return t.table.choosing(name);
  return game.phase === Phase.BIDDING ? t.table.bidding(name) : t.table.playing(name);
}

function request(game: GameState): string {
  if (game.phase === Phase.CHOOSING_TRUMP) return t.table.askTrump;
  if (game.phase === Phase.BIDDING) return t.table.askBid;
  if (game.trick.length === 0) return t.table.askLead;
  const suit = suitToFollow(game.trick);
  return suit && game.hand.some((card) => suitOf(card) === suit) ? t.table.askFollow(t.suits[suit]) : t.table.askAny;
}

function confirmLabel(game: GameState, { chosen }: Selection): string {
  if (game.phase === Phase.CHOOSING_TRUMP) return t.table.confirmTrump;
  if (game.phase === Phase.PLAYING) return t.table.confirmCard;
  return chosen && "bid" in chosen.move ? t.table.confirmBidOf(chosen.move.bid) : t.table.confirmBid;
}
