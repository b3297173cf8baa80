import { useState } from "preact/hooks";
import { axisTicks, points } from "../../game/scores";
import type { MyGame } from "../../results/myGames";
import { MEASURES, type Measure, measure, TREND_GAMES, trend, wins } from "../../results/statistics";
import { language } from "../../text";
import { pageText } from "../../text/pages";

const WIDTH = 360;
const HEIGHT = 130;
const plot = { left: 44, right: 352, top: 8, bottom: 108 };
const text = pageText.games;

function figure(what: Measure, value: number): string {
  return what === "score" ? points(Math.round(value)) : (value / 100).toLocaleString(language, { style: "percent" });
}

/** `games` has the latest first. Each figure is a button that draws it over time. */
export function Statistics({ games }: { games: MyGame[] }) {
  const [drawn, setDrawn] = useState<Measure>("score");
  return (
    <section class="panel stack">
      <div class="figures">
        {MEASURES.map((what) => (
          <button key={what} type="button" aria-pressed={what === drawn} onClick={() => setDrawn(what)}>
            <strong>
              {what === "wins" ? text.winsOf(wins(games), games.length) : figure(what, measure(what, games))}
            </strong>{" "}
            <small>{text.measures[what]}</small>
          </button>
        ))}
      </div>
      <Trend what={drawn} games={[...games].reverse()} />
      <small>{text.trend(TREND_GAMES)}</small>
    </section>
  );
}

function Trend({ what, games }: { what: Measure; games: MyGame[] }) {
  const values = trend(what, games);
  const ticks = what === "score" ? axisTicks(values) : [0, 50, 100];
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const x = (index: number) =>
    plot.right - ((plot.right - plot.left) * (values.length - 1 - index)) / Math.max(1, values.length - 1);
  const y = (value: number) => plot.bottom - ((plot.bottom - plot.top) * (value - low)) / (high - low);
  const [first = 0, last = 0] = [values[0], values.at(-1)];
  const day = (game?: MyGame) => game && new Date(game.at * 1000).toLocaleDateString(language, { dateStyle: "medium" });
  const label = text.trendOf(text.measures[what], figure(what, first), figure(what, last));
  return (
    <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      {ticks.map((tick) => (
        <g key={tick}>
          <line x1={plot.left} x2={plot.right} y1={y(tick)} y2={y(tick)} data-zero={tick === 0} />
          <text x={plot.left - 6} y={y(tick) + 4} text-anchor="end">
            {figure(what, tick)}
          </text>
        </g>
      ))}
      <text x={plot.left} y={HEIGHT - 4}>
        {games.length > 1 && day(games[0])}
      </text>
      <text x={plot.right} y={HEIGHT - 4} text-anchor="end">
        {day(games.at(-1))}
      </text>
      <g data-colour="0" data-mine="true">
        <polyline points={values.map((value, index) => `${x(index)},${y(value)}`).join(" ")} />
        <circle cx={plot.right} cy={y(last)} r="4" />
      </g>
    </svg>
  );
}
