import { points } from "../../game/scores";
import { loadRound, loadSummary, lobbyOf } from "../../results/archive";
import { Unavailable } from "../../results/http";
import { gamesVersion, myGames } from "../../results/kept";
import type { MyGame } from "../../results/myGames";
import { pageText } from "../../text/pages";
import { Button } from "../Button";
import { Outcome } from "../end/Outcome";
import { useObserved, useSession } from "../hooks";
import { goTo } from "../navigation";
import { Bar, Waiting, When } from "./Frame";
import { useLoaded } from "./loading";

/** The last round ends in the state that the end screen had, and has the whole score pad. */
async function loadResult(id: string) {
  const summary = await loadSummary(id);
  const { positions, scoreboard } = await loadRound(id, summary.rounds, 0);
  const game = positions.at(-1)?.state;
  if (!game || !scoreboard) throw new Unavailable("failed");
  return { at: summary.at, game, seats: lobbyOf(summary).seats, rounds: scoreboard.rounds };
}

export function ResultPage({ id }: { id: string }) {
  const { lobby } = useSession().state;
  const loaded = useLoaded(id, () => loadResult(id));
  useObserved(gamesVersion);
  const mine = myGames.find(id);
  const page = { is: "result", id } as const;
  const result = loaded.value;
  if (!result) {
    return (
      <Waiting page={page} title={pageText.result} loaded={loaded}>
        {mine && <Remembered game={mine} />}
      </Waiting>
    );
  }
  return (
    <main class="page end">
      <Bar page={page}>
        {!lobby && (
          <Button look="quiet" onClick={() => goTo(undefined)}>
            {pageText.play}
          </Button>
        )}
      </Bar>
      <Outcome result={{ ...result, game: { ...result.game, result: id, you: mine?.seat } }}>
        <p class="muted">
          <When at={result.at} />
        </p>
      </Outcome>
    </main>
  );
}

function Remembered({ game: { at, names, scores } }: { game: MyGame }) {
  const seats = names.map((name, seat) => ({ name, seat, score: scores[seat] ?? 0 })).sort((a, b) => b.score - a.score);
  return (
    <section class="panel stack">
      <h2>{pageText.remembered}</h2>
      <p class="muted">
        <When at={at} />
      </p>
      <ol class="roster ranking">
        {seats.map(({ name, seat, score }) => (
          <li key={seat}>
            <span class="who">
              <bdi translate={false}>{name}</bdi>
            </span>
            <strong>{points(score)}</strong>
          </li>
        ))}
      </ol>
    </section>
  );
}
