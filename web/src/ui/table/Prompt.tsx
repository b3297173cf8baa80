import type { ComponentChild } from "preact";
import { suitOf, suitToFollow } from "../../game/cards";
import { isAsked, isCovered, standsStill } from "../../game/view";
import { type GameState, Phase } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isLive, type State } from "../../session/state";
import { seatName, t } from "../../text";
import { About } from "../About";
import { IntentButton } from "../Button";
import { useSession } from "../hooks";
import { useTurnSeconds } from "./Clock";
import type { TableProps } from "./props";
import { askAs, lacksAs, type Selection, whyNot } from "./selection";

/** After this long on one turn, the server lets any other player call in the stand-in. */
const COVER_AFTER_SECONDS = 60;
/** For the last seconds of a turn, the prompt says what happens when they are over. */
const WARN_SECONDS = 8;

const doings: Partial<Record<Phase, (name: string) => string>> = {
  [Phase.CHOOSING_TRUMP]: t.table.choosing,
  [Phase.BIDDING]: t.table.bidding,
  [Phase.PASSING]: t.table.picking,
  [Phase.CHANGING_BID]: t.table.changing,
};

type PromptProps = TableProps & { selection: Selection };

/** What the table waits for. */
export function Prompt({ lobby, game, selection }: PromptProps) {
  const { state } = useSession();
  const taken = useTurnSeconds(game);
  const limit = lobby.options?.turnSeconds ?? 0;
  const myTurn = isAsked(game) && !game.paused && isLive(state);
  const hurry = myTurn && !selection.resting && limit > 0 && taken !== undefined && limit - taken <= WARN_SECONDS;
  const illegal = selection.chosen && whyNot(game, selection.chosen.move);

  let heading: string | undefined;
  if (isCovered(game)) heading = t.table.youAreCovered;
  else if (game.you === undefined) heading = t.table.watching;
  else if (myTurn) heading = t.table.yourTurn;

  let detail = situation({ lobby, game }, state);
  const unfinished = selection.chosen && lacksAs(selection.chosen.move);
  if (unfinished && myTurn) detail = askAs(unfinished);
  if (isCovered(game)) detail = undefined;
  else if (hurry) detail = selection.canConfirm ? t.table.selectionSoon : t.table.botSoon;

  return (
    <p class="prompt">
      {illegal || selection.hint ? (
        <em role="alert">{illegal ?? selection.hint}</em>
      ) : (
        heading && <strong>{heading}</strong>
      )}
      {detail && !illegal && <span>{detail}</span>}
    </p>
  );
}

/** The one button beside the prompt: it confirms the player's choice, or ends a wait. */
export function PromptButton({ lobby, game, selection }: PromptProps) {
  const taken = useTurnSeconds(game) ?? 0;
  const { you, turn } = game;
  if (you === undefined) return null;
  if (isCovered(game) && !selection.canConfirm) {
    return (
      <IntentButton look="primary" intent={intents.reclaim}>
        {t.table.reclaim}
      </IntentButton>
    );
  }
  const slow = turn !== undefined && turn !== you && !game.seats[turn]?.standIn ? lobby.seats[turn] : undefined;
  if (slow && !slow.bot && taken >= COVER_AFTER_SECONDS) {
    return (
      <IntentButton label={t.table.coverFor(slow.name)} intent={intents.cover(slow.id)}>
        {t.table.cover}
      </IntentButton>
    );
  }
  // Unlike other buttons it takes a click while it is off, to say why.
  return (
    <button type="button" class="button primary" aria-disabled={!selection.canConfirm} onClick={selection.confirm}>
      {confirmLabel(game, selection)}
    </button>
  );
}

function situation({ lobby, game }: TableProps, state: State): ComponentChild {
  if (!isLive(state) || game.paused || standsStill(lobby)) return undefined;
  if (state.moving === "unanswered") return t.table.sending;
  if (isAsked(game)) return request(game);
  if (state.closing && game.lastTrick) {
    const { winner } = game.lastTrick;
    if (game.lastTrick.void) return t.table.nobodyTakes;
    if (winner === game.you) return t.table.youTakeTrick;
    return <About name={seatName(lobby.seats, winner)} says={t.table.takesTrick} />;
  }
  if (game.turn === undefined || game.turn === game.you) return undefined;
  const name = seatName(lobby.seats, game.turn);
  return <About name={name} says={doings[game.phase] ?? t.table.playing} />;
}

function request(game: GameState): string {
  if (game.phase === Phase.CHOOSING_TRUMP) return t.table.askTrump;
  if (game.phase === Phase.BIDDING) return t.table.askBid;
  if (game.phase === Phase.CHANGING_BID) return t.table.askChange;
  if (game.phase === Phase.PASSING) return t.table.askPass;
  if (game.trick.length === 0) return t.table.askLead;
  const suit = suitToFollow(game.trick);
  return suit && game.hand.some((card) => suitOf(card) === suit) ? t.table.askFollow(t.suits[suit]) : t.table.askAny;
}

function confirmLabel(game: GameState, { chosen }: Selection): string {
  if (game.phase === Phase.CHOOSING_TRUMP) return t.table.confirmTrump;
  if (game.phase === Phase.PLAYING) return t.table.confirmCard;
  if (game.phase === Phase.PASSING) return t.table.confirmPass;
  return chosen && "bid" in chosen.move ? t.table.confirmBidOf(chosen.move.bid) : t.table.confirmBid;
}
