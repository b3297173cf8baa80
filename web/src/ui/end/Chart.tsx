import { shortNames } from "../../game/names";
import { axisTicks, points, runningTotals } from "../../game/scores";
import type { Result } from "../../session/state";
import { t } from "../../text";

const WIDTH = 360;
const HEIGHT = 210;
const plot = { left: 36, right: 290, top: 10, bottom: 186 };
const LABEL_GAP = 13;
const LABEL_LETTERS = 9;

/** Each seat's total by round. A line ends in its name, so that none is told by colour alone. */
export function Chart({ result: { game, seats, rounds } }: { result: Result }) {
  const lines = game.seats.map((_, seat) => [0, ...runningTotals(rounds, seat)]);
  const ticks = axisTicks(lines.flat());
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const x = (round: number) => plot.left + ((plot.right - plot.left) * round) / Math.max(1, rounds.length);
  const y = (score: number) => plot.bottom - ((plot.bottom - plot.top) * (score - low)) / (high - low);
  const ends = lines.map((line) => y(line.at(-1) ?? 0));
  const labels = spread(ends);
  const names = shortNames(
    seats.map(({ name }) => name),
    LABEL_LETTERS,
  );
  const numbered = rounds.map((_, index) => index + 1).filter((round) => rounds.length <= 10 || round % 2 === 0);

  return (
    <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={t.end.chart}>
      {ticks.map((score) => (
        <g key={score}>
          <line x1={plot.left} x2={plot.right} y1={y(score)} y2={y(score)} data-zero={score === 0} />
          <text x={plot.left - 6} y={y(score) + 4} text-anchor="end">
            {points(score)}
          </text>
        </g>
      ))}
      {numbered.map((round) => (
        <text key={round} x={x(round)} y={HEIGHT - 6} text-anchor="middle">
          {round}
        </text>
      ))}
      {lines.map((line, seat) => (
        <g key={seat} data-colour={seat} data-mine={seat === game.you}>
          <polyline points={line.map((score, round) => `${x(round)},${y(score)}`).join(" ")} />
          <circle cx={plot.right} cy={ends[seat]} r="3.5" />
          <text x={plot.right + 8} y={(labels[seat] ?? 0) + 4}>
            {names[seat]}
          </text>
        </g>
      ))}
    </svg>
  );
}

/** Moves labels apart that would overlap, and keeps them inside the chart. */
function spread(heights: number[]): number[] {
  const placed = [...heights];
  const fromTop = heights.map((height, index) => ({ height, index })).sort((a, b) => a.height - b.height);
  let free = 0;
  fromTop.forEach(({ height, index }, rank) => {
    const lowest = plot.bottom - (heights.length - 1 - rank) * LABEL_GAP;
    const at = Math.max(free, Math.min(height, lowest));
    placed[index] = at;
    free = at + LABEL_GAP;
  });
  return placed;
}
