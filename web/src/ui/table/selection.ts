import { useEffect, useRef, useState } from "preact/hooks";
import { specialName, suitToFollow, waysToPlay } from "../../game/cards";
import { hasBid, isAsked } from "../../game/view";
import { Card, type GameState, Phase } from "../../net/protocol";
import type { Move } from "../../session/mover";
import { DOUBLE_CLICK_MS } from "../../session/outbox";
import { isLive, type State } from "../../session/state";
import { t } from "../../text";
import { useSession } from "../hooks";

const HINT_MS = 3000;
const EXPLANATION_MS = 7000;

/** A card, a bid or a suit that the player can select. */
export interface Choice {
  key: string;
  move: Move;
  /** For a way to play a card: the key of that card, which stays selected with it. */
  cardKey?: string;
}

export const isChosen = ({ key }: Choice, chosen: Choice | undefined): boolean =>
  key === chosen?.key || key === chosen?.cardKey;

/** A move as the coach sees it. */
export interface Advice {
  move: Move;
  /** That the seat makes its bid after this move, from 0 to 1. */
  chance: number;
}

export interface Selection {
  chosen: Choice | undefined;
  canConfirm: boolean;
  /** A move has just been made, so a press may be the second half of a double tap, and is ignored. */
  resting: boolean;
  /** Why the latest tap made no move. */
  hint: string | undefined;
  /** Every legal move, best first, once the player has asked the coach. */
  advice?: Advice[];
  /** The advice is put in words elsewhere, so the cloth needs no caption for it. */
  adviceIsWorded?: boolean;
  /** The special card whose rule is shown. */
  explained?: Card;
  explain(card: Card | undefined): void;
  /** Selects a choice. On the one that is selected, it makes the move, or else clears the selection. */
  press(choice: Choice, event: MouseEvent): void;
  /** Makes the selected move, or gives a hint. */
  confirm(): void;
}

/** Why a seat that is asked to move may not make this move. */
export function whyNot(game: GameState, move: Move): string | undefined {
  if ("bid" in move && game.legalBids.length > 0 && !game.legalBids.includes(move.bid)) {
    return (game.barredBid?.option === "canadian" ? t.table.leaderMustBeUneven : t.table.mustBeUneven)(game.cards);
  }
  if ("card" in move && game.legalCards.length > 0 && !game.legalCards.includes(move.card)) {
    const suit = suitToFollow(game.trick);
    return suit ? t.table.mustFollow(t.suits[suit]) : t.table.notThisCard;
  }
  return undefined;
}

/** Why no card of the hand can be selected just now. */
export function whyIdle({ phase, passed }: GameState): string | undefined {
  if (phase === Phase.PLAYING) return undefined;
  if (phase === Phase.PASSING) return passed ? t.table.havePicked : undefined;
  return phase === Phase.CHANGING_BID ? t.table.changeFirst : t.table.bidsFirst;
}

/** The card of a move that does not say yet what that card is played as. */
export function lacksAs(move: Move): Card | undefined {
  return "card" in move && !move.as && waysToPlay(move.card).length > 0 ? move.card : undefined;
}

export const askAs = (card: Card): string => (card === Card.SHAPESHIFTER ? t.table.askShape : t.table.askSuit);

/** The card of the hand that a choice stands for. */
function cardOf({ move, cardKey }: Choice): Card | undefined {
  if ("pass" in move) return move.pass;
  return "card" in move && !cardKey ? move.card : undefined;
}

export function mayMove(game: GameState, state: State): boolean {
  return isAsked(game) && !game.paused && isLive(state) && state.moving === "no";
}

/**
 * A selection lasts through other players' moves, until this seat moves: by its player's hand, or by a bot's.
 * The move goes to the server, unless another `mover` takes it.
 */
export function useSelection(game: GameState, mover?: { move(move: Move): boolean }): Selection {
  const { session, state } = useSession();
  const [selected, setSelected] = useState<Choice & { decision: string }>();
  const [hint, giveHint] = useHint(isAsked(game));
  const lastPress = useRef(Number.NEGATIVE_INFINITY);
  const [explained, explain] = useExplanation();
  useClearing(setSelected);
  useClearing(explain);

  const decision = [game.round, game.phase, game.hand.length, game.passed, hasBid(game, game.you ?? 0)].join();
  const chosen = selected?.decision === decision ? selected : undefined;
  const unfinished = chosen && lacksAs(chosen.move);
  const canConfirm = mayMove(game, state) && chosen !== undefined && !unfinished && !whyNot(game, chosen.move);
  const resting = state.moving !== "no";
  const waitHint = game.paused ? t.table.paused : isAsked(game) ? undefined : t.table.notYourTurn;

  const confirm = () => {
    if (canConfirm && (mover ?? session).move(chosen.move)) {
      setSelected(undefined);
      explain(undefined);
    } else if (!resting) {
      giveHint(waitHint ?? (unfinished ? askAs(unfinished) : chosen ? undefined : t.table.selectFirst));
    }
  };
  const press = (choice: Choice, event: MouseEvent) => {
    // Not every browser counts taps in `detail`. It is 0 for a key.
    const isRepeat = event.detail > 1 || (event.detail > 0 && event.timeStamp - lastPress.current < DOUBLE_CLICK_MS);
    lastPress.current = event.timeStamp;
    if (resting || (event.detail > 1 && !chosen)) return;
    const card = cardOf(choice);
    const special = card && specialName(card) ? card : undefined;
    explain(special);
    if (card && whyIdle(game)) {
      giveHint(special ? undefined : whyIdle(game));
    } else if (!isChosen(choice, chosen)) {
      setSelected({ ...choice, decision });
      giveHint(waitHint);
    } else if (!isRepeat) {
      if (canConfirm) confirm();
      else setSelected(undefined);
    }
  };
  return { chosen, canConfirm, resting, hint, explained, explain, press, confirm };
}

/** A card's rule is shown for as long as it takes to read. */
function useExplanation(): [Card | undefined, (card: Card | undefined) => void] {
  const [card, setCard] = useState<Card>();
  useEffect(() => {
    const timer = card && setTimeout(() => setCard(undefined), EXPLANATION_MS);
    return () => clearTimeout(timer);
  }, [card]);
  return [card, setCard];
}

/** A hint goes after a while, and at once when the player's turn begins or ends. */
function useHint(asked: boolean): [string | undefined, (text: string | undefined) => void] {
  const [hint, setHint] = useState<{ text: string | undefined; asked: boolean }>();
  useEffect(() => {
    const timer = hint && setTimeout(() => setHint(undefined), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);
  useEffect(() => setHint((old) => (old?.asked === asked ? old : undefined)), [asked]);
  return [hint?.asked === asked ? hint.text : undefined, (text) => setHint({ text, asked })];
}

/** Escape clears the selection, and so does a tap on the cloth or beside the cards. */
function useClearing(select: (nothing: undefined) => void): void {
  useEffect(() => {
    const onPointer = ({ target }: Event) => {
      if (target instanceof Element && target.closest(".felt, .hand") && !target.closest("button")) select(undefined);
    };
    const onKey = ({ key }: KeyboardEvent) => {
      if (key === "Escape" && !document.querySelector("dialog[open]")) select(undefined);
    };
    addEventListener("pointerup", onPointer);
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("pointerup", onPointer);
      removeEventListener("keydown", onKey);
    };
  }, [select]);
}
