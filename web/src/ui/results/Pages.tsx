// The pages about finished games, which are loaded when the first is opened.
import { isAsked } from "../../game/view";
import { loadSummary } from "../../results/archive";
import type { Page, ReplayPage, ReviewPage } from "../../results/pages";
import { runningGame } from "../../session/state";
import { t } from "../../text";
import { pageText } from "../../text/pages";
import { reviewText } from "../../text/review";
import { Button } from "../Button";
import { useSession } from "../hooks";
import { goTo } from "../navigation";
import { Waiting } from "./Frame";
import { GamesPage } from "./GamesPage";
import { useLoaded } from "./loading";
import { Replay } from "./Replay";
import { ResultPage } from "./ResultPage";
import { Review } from "./Review";
import "./pages.css";
import "./replay.css";

export function Pages({ page }: { page: Page }) {
  return (
    <div class="pages" data-playing={runningGame(useSession().state) !== undefined}>
      <CallToTable />
      {page.is === "games" && <GamesPage />}
      {page.is === "result" && <ResultPage key={page.id} id={page.id} />}
      {(page.is === "replay" || page.is === "review") && <OfSeat key={page.id} page={page} />}
    </div>
  );
}

/** A link may name a seat that the game does not have. */
function OfSeat({ page }: { page: ReplayPage | ReviewPage }) {
  const loaded = useLoaded(page.id, () => loadSummary(page.id));
  const summary = loaded.value;
  if (!summary) {
    return <Waiting page={page} title={page.is === "replay" ? t.results.replay : reviewText.title} loaded={loaded} />;
  }
  const seat = page.seat < summary.names.length ? page.seat : 0;
  if (page.is === "review") return <Review page={{ ...page, seat }} summary={summary} />;
  return <Replay page={{ ...page, seat, round: Math.min(page.round, summary.rounds) }} summary={summary} />;
}

/** The others must not wait for a player who is reading about the last game. */
function CallToTable() {
  const { session, state } = useSession();
  const game = runningGame(state);
  const toTable = () => {
    void session.leaveResult();
    goTo(undefined);
  };
  return (
    <div role="status">
      {game && (
        <p class="call" data-asked={isAsked(game)}>
          {isAsked(game) ? t.table.yourTurn : pageText.running}
          <Button onClick={toTable}>{t.results.toGame}</Button>
        </p>
      )}
    </div>
  );
}
