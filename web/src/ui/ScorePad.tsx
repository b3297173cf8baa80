import { useEffect, useRef } from "preact/hooks";
import { distinguishing } from "../game/names";
import { points, runningTotals, signedPoints } from "../game/scores";
import type { GameState, LobbySeat, RoundScore } from "../net/protocol";
import { seatName, t } from "../text";
import { Avatar } from "./Avatar";
import { Icon } from "./art/Icon";

interface ScorePadProps {
  seats: LobbySeat[];
  rounds: RoundScore[];
  /** In a tournament they have places. */
  ranks?: GameState["seats"];
}

export function ScorePad({ seats, rounds, ranks }: ScorePadProps) {
  const table = useRef<HTMLTableElement>(null);
  // The latest totals are at the foot.
  useEffect(() => {
    table.current?.parentElement?.scrollTo(0, table.current.scrollHeight);
  }, []);
  const totals = rounds[0]?.scores.map((_, seat) => runningTotals(rounds, seat));
  if (!totals) return <p class="muted">{t.pad.empty}</p>;
  return (
    <table class="score-pad" data-crowded={totals.length > 4} ref={table}>
      <caption>
        {t.pad.legend} {rounds.some(({ bidChange }) => bidChange) && t.pad.changed}
      </caption>
      <thead>
        <tr>
          <th scope="col">
            <span class="unseen">{t.table.round}</span>
          </th>
          {totals.map((_, seat) => (
            <th key={seat} scope="col">
              <Avatar seat={seat} who={seats[seat]} />
              <bdi translate={false} data-short={distinguishing(seats, seat)}>
                {seatName(seats, seat)}
              </bdi>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rounds.map(({ bids, tricks, scores, bidChange }, round) => (
          <tr key={round}>
            <th scope="row">{round + 1}</th>
            {scores.map((score, seat) => (
              <td key={seat} data-exact={score > 0}>
                <strong>{points(totals[seat]?.[round] ?? 0)}</strong>
                <small>
                  <span>
                    {tricks[seat]}/{bids[seat]}
                    {bidChange?.seat === seat && "*"}
                  </span>{" "}
                  <b>{signedPoints(score)}</b>
                </small>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {ranks?.[0]?.place ? (
        <tfoot>
          <tr>
            <th scope="row">
              <Icon name="crown" />
              <span class="unseen">{t.pad.place}</span>
            </th>
            {ranks.map(({ place, exactBids }, seat) => (
              <td key={seat}>
                <strong>{place}.</strong>
                <small>{t.pad.exact(exactBids)}</small>
              </td>
            ))}
          </tr>
        </tfoot>
      ) : undefined}
    </table>
  );
}
