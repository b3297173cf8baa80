import type { ComponentChildren, CSSProperties } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { suitName, waysToPlay } from "../../game/cards";
import { isSameMove } from "../../game/moves";
import { type GameState, Phase } from "../../net/protocol";
import { asName, cardName, chanceName, t } from "../../text";
import { Emblem, emblemOf } from "../art/Card";
import { Icon } from "../art/Icon";
import { askAs, type Choice, isChosen, type Selection, whyNot } from "./selection";

export interface ChoicesProps {
  game: GameState;
  selection: Selection;
}

export interface Item extends Choice {
  label: string;
  content: ComponentChildren;
  class?: string;
  style?: CSSProperties;
}

interface GroupProps extends ChoicesProps {
  class: string;
  label: string;
  items: Item[];
  perRow: number;
  /** The items can be read and focused, but not selected. */
  idle?: boolean;
}

/** Buttons that are one stop for the Tab key, with the arrow keys moving between them. */
export function ChoiceGroup({ game, selection, label, items, perRow, idle, ...rest }: GroupProps) {
  const [focused, setFocused] = useState<string>();
  const stop = items.find(({ key }) => key === focused) ?? items.find(({ move }) => !whyNot(game, move));

  const moveFocus = (event: KeyboardEvent, from: number) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perRow, ArrowDown: perRow, Home: -from, End: items.length };
    const step = (steps as Record<string, number | undefined>)[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const buttons = (event.currentTarget as HTMLElement).parentElement?.querySelectorAll("button");
    buttons?.[Math.max(0, Math.min(items.length - 1, from + step))]?.focus();
  };

  return (
    <div
      class={rest.class}
      role="toolbar"
      aria-label={label}
      style={{ "--per-row": perRow }}
      data-rows={Math.ceil(items.length / perRow)}
    >
      {items.map((item, index) => {
        const reason = whyNot(game, item.move);
        const best = selection.advice?.[0]?.move;
        // The coach's Juggler has a suit, and the one in the hand has none yet.
        const advised =
          best && (isSameMove(best, item.move) || ("card" in best && isSameMove({ card: best.card }, item.move)));
        return (
          <button
            key={item.key}
            type="button"
            class={item.class}
            style={item.style}
            tabIndex={item === stop ? 0 : -1}
            aria-label={[item.label, reason, advised && t.hints.advised].filter(Boolean).join(". ")}
            aria-pressed={isChosen(item, selection.chosen)}
            aria-disabled={idle || selection.resting}
            title={reason}
            data-key={item.key}
            data-legal={!reason}
            onClick={(event) => selection.press(item, event)}
            onFocus={() => setFocused(item.key)}
            onKeyDown={(event) => moveFocus(event, index)}
          >
            {item.content}
            {advised && (
              <span class="advised">
                <Icon name="bulb" />
              </span>
            )}
          </button>
        );
      })}
    </div>
  );
}

const BIDS_PER_ROW = 7;

/** Every bid, or after the Cloud those beside the one that was made. */
export function BidPad(props: ChoicesProps) {
  const { game, selection } = props;
  const changing = game.phase === Phase.CHANGING_BID;
  const bids = changing ? game.legalBids : Array.from({ length: game.cards + 1 }, (_, bid) => bid);
  const items = bids.map((bid) => {
    const advice = selection.advice?.find(({ move }) => isSameMove(move, { bid }));
    const chance = advice && chanceName(advice.chance);
    const content = (
      <>
        {bid}
        {chance && <small> {chance}</small>}
      </>
    );
    return { key: `bid${bid}`, move: { bid }, label: chance ? `${bid}, ${t.hints.chance(chance)}` : `${bid}`, content };
  });
  const perRow = Math.ceil(bids.length / Math.ceil(bids.length / BIDS_PER_ROW));
  const label = changing ? t.table.askChange : t.table.askBid;
  return <ChoiceGroup {...props} class="pad bids" label={label} items={items} perRow={perRow} />;
}

function withEmblem(emblem: Parameters<typeof Emblem>[0]["of"], label: string) {
  const content = (
    <>
      <Emblem of={emblem} />
      {label}
    </>
  );
  return { key: emblem, label, content };
}

/** The Werewolf's holder has a fifth choice, no trump, for which one row is too narrow. */
export function SuitPad(props: ChoicesProps) {
  const items = props.game.legalSuits.map((suit) => {
    const name = suitName(suit);
    return { ...withEmblem(name ?? "none", name ? t.suits[name] : t.table.noTrump), move: { suit } };
  });
  const perRow = items.length > 4 ? 3 : items.length;
  return <ChoiceGroup {...props} class="pad suits" label={t.table.askTrump} items={items} perRow={perRow} />;
}

/** What the selected Juggler, Cloud or Shapeshifter is to be played as. */
export function AsPad(props: ChoicesProps) {
  const { chosen } = props.selection;
  const card = chosen && "card" in chosen.move ? chosen.move.card : undefined;
  // The pad comes before the hand, where a keyboard's player would not look for it.
  useLayoutEffect(() => {
    if (document.querySelector(".hand :focus-visible")) document.querySelector<HTMLElement>(".pad.low button")?.focus();
  }, [card]);
  if (!chosen || !card) return null;
  const cardKey = chosen.cardKey ?? chosen.key;
  const items = waysToPlay(card).map((as) => ({
    ...withEmblem(emblemOf(as), asName(as)),
    cardKey,
    move: { card, as },
  }));
  if (items.length === 0) return null;
  const look = `pad suits low ${items.length === 2 ? "two" : ""}`;
  const label = `${cardName(card)}: ${askAs(card)}`;
  return <ChoiceGroup {...props} key={card} class={look} label={label} items={items} perRow={items.length} />;
}
