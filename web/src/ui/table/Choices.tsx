import type { ComponentChildren, CSSProperties } from "preact";
import { useState } from "preact/hooks";
import { suitName } from "../../game/cards";
import type { GameState } from "../../net/protocol";
import { t } from "../../text";
import { Emblem } from "../art/Card";
import { type Choice, type Selection, whyNot } from "./selection";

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
        return (
          <button
            key={item.key}
            type="button"
            class={item.class}
            style={item.style}
            tabIndex={item === stop ? 0 : -1}
            aria-label={reason ? `${item.label}. ${reason}` : item.label}
            aria-pressed={item.key === selection.chosen?.key}
            aria-disabled={idle || selection.resting}
            title={reason}
            data-key={item.key}
            data-legal={!reason}
            onClick={(event) => selection.press(item, event)}
            onFocus={() => setFocused(item.key)}
            onKeyDown={(event) => moveFocus(event, index)}
          >
            {item.content}
          </button>
        );
      })}
    </div>
  );
}

const BIDS_PER_ROW = 7;

export function BidPad(props: ChoicesProps) {
  const count = props.game.cards + 1;
  const items = Array.from({ length: count }, (_, bid) => ({
    key: `bid${bid}`,
    move: { bid },
    label: `${bid}`,
    content: bid,
  }));
  const perRow = Math.ceil(count / Math.ceil(count / BIDS_PER_ROW));
  return <ChoiceGroup {...props} class="pad bids" label={t.table.askBid} items={items} perRow={perRow} />;
}

export function SuitPad(props: ChoicesProps) {
  const items = props.game.legalSuits.flatMap((suit) => {
    const name = suitName(suit);
    if (!name) return [];
    const content = (
      <>
        <Emblem of={name} />
        {t.suits[name]}
      </>
    );
    return { key: name, move: { suit }, label: t.suits[name], content };
  });
  return <ChoiceGroup {...props} class="pad suits" label={t.table.askTrump} items={items} perRow={items.length} />;
}
