import { useLayoutEffect } from "preact/hooks";
import type { Position } from "../../gen/wizard/v1/result_pb";
import type { ReplayPage } from "../../results/pages";
import { type Direction, type Place, type Stride, step } from "../../results/replay";
import type { Decision } from "../../results/review";
import { replayText } from "../../text/replay";
import { Icon, type IconName } from "../art/Icon";
import { changeTo } from "../navigation";
import { Sign } from "./Mark";

const icons: Record<Stride, IconName> = { move: "next", trick: "nextTrick", round: "nextRound" };
const BUTTONS: [Stride, Direction][] = [
  ["round", -1],
  ["trick", -1],
  ["move", -1],
  ["move", 1],
  ["trick", 1],
  ["round", 1],
];

interface StepsProps {
  page: ReplayPage;
  /** Those of the page's round, as are the decisions. */
  positions: Position[];
  decisions: Decision[];
  rounds: number;
}

/** The slider through a round with its marks, the buttons, and the keys. */
export function Steps({ page, positions, decisions, rounds }: StepsProps) {
  const last = positions.length - 1;
  const target = (by: Stride, way: Direction) => step(page, by, way, positions, rounds);
  const show = (place?: Place) => place && changeTo({ ...page, ...place });
  const inRound = (move: number) => ({ round: page.round, move });

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      // Within the hand the arrows move between its cards.
      if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
      const by = event.shiftKey ? "trick" : "move";
      const places: Record<string, Place | undefined> = {
        ArrowLeft: target(by, -1),
        ArrowRight: target(by, 1),
        PageUp: target("round", -1),
        PageDown: target("round", 1),
        Home: inRound(0),
        End: inRound(last),
      };
      if (!(event.key in places) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      show(places[event.key]);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <nav class="steps" aria-label={replayText.controls}>
      <div class="timeline">
        <input
          type="range"
          min={0}
          max={last}
          value={page.move}
          aria-label={replayText.position}
          aria-valuetext={replayText.moveOf(page.move, last)}
          onInput={(event) => show(inRound(Number(event.currentTarget.value)))}
        />
        {decisions.map(({ position, verdict }) => (
          <span key={position} style={{ "--at": (position + 1) / last }}>
            <Sign verdict={verdict} />
          </span>
        ))}
      </div>
      {BUTTONS.map(([by, way]) => (
        // Unlike other buttons these take each of several quick taps.
        <button
          key={by + way}
          type="button"
          class={by === "move" ? "button primary" : "button"}
          data-way={way}
          aria-label={(way > 0 ? replayText.next : replayText.previous)[by]}
          aria-disabled={!target(by, way)}
          onClick={() => show(target(by, way))}
        >
          <Icon name={icons[by]} />
          {replayText.strides[by]}
        </button>
      ))}
    </nav>
  );
}
