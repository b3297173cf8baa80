// One decision of a review, on the table as its seat saw it.
import { useState } from "preact/hooks";
import { isSameMove, moveName } from "../../game/moves";
import { loadRound, lobbyOf } from "../../results/archive";
import { type ReviewPage, replayOf } from "../../results/pages";
import { type Decision, isFault, type Judged, judgementOf, why } from "../../results/review";
import type { Summary } from "../../results/summary";
import type { Move } from "../../session/mover";
import { chanceName } from "../../text";
import { reviewText } from "../../text/review";
import { Button, IconButton } from "../Button";
import { useFocusRescue } from "../hooks";
import { changeTo, goBack, goTo } from "../navigation";
import { Arena } from "../table/Arena";
import { Hand } from "../table/Hand";
import { Prompt, PromptButton } from "../table/Prompt";
import type { TableProps } from "../table/props";
import { Seat } from "../table/Seat";
import { useSelection } from "../table/selection";
import { Bar, Waiting } from "./Frame";
import { useLoaded } from "./loading";
import { Mark } from "./Mark";
import { Recorded } from "./Recorded";

interface DecisionProps {
  page: ReviewPage;
  decision: Decision;
  /** The costliest. A link or the replay may lead to another. */
  listed: Decision[];
}

const wasBest = ({ made, best }: Decision) => isSameMove(made, best);

export function DecisionMark({ decision }: { decision: Decision }) {
  return (
    <Mark
      verdict={decision.verdict}
      label={isFault(decision) || wasBest(decision) ? undefined : reviewText.closeCall}
    />
  );
}

export function DecisionPage({ summary, ...props }: DecisionProps & { summary: Summary }) {
  const { page, decision } = props;
  const loaded = useLoaded(`${page.seat} ${decision.round}`, () => loadRound(page.id, decision.round, page.seat));
  const position = loaded.value?.positions[decision.position];
  if (!position?.state) return <Waiting page={page} title={reviewText.title} loaded={loaded} />;
  const table = { lobby: lobbyOf(summary), game: position.state };
  return (
    <Recorded {...table} rounds={loaded.value?.scoreboard?.rounds ?? []}>
      <DecisionTable key={page.try} {...props} {...table} byStandIn={position.byStandIn} />
    </Recorded>
  );
}

function DecisionTable({
  page,
  decision,
  listed,
  lobby,
  game,
  byStandIn,
}: DecisionProps & TableProps & { byStandIn: boolean }) {
  const { id, seat } = page;
  const { seq, round, trick, position } = decision;
  const trying = page.show === undefined;
  const [tried, setTried] = useState<Judged>();
  const move = (chosen: Move) => {
    setTried(judgementOf(decision, chosen));
    return true;
  };
  const own = useSelection(game, { move });
  const selection = trying ? own : { ...own, chosen: undefined, advice: decision.moves, adviceIsWorded: true };
  useFocusRescue(".pad [tabindex='0'], .hand [tabindex='0']");

  const open = (how: "show" | "try", which: number) => changeTo({ is: "review", id, seat, [how]: which });
  const index = listed.indexOf(decision);
  const next = index < 0 ? undefined : listed[index + 1];
  const title = (
    <>
      {reviewText.where(round, trick)} {index >= 0 && <small>{reviewText.nth(index + 1, listed.length)}</small>}
    </>
  );
  const replay = () => goTo({ ...replayOf(id, seat), round, move: position + 1 });
  return (
    <main class="table recorded decision" data-live="true" data-asked={trying} data-seats={game.seats.length}>
      <Bar page={page} title={title}>
        <IconButton icon="play" label={reviewText.inReplay} onClick={replay} />
      </Bar>
      <Arena lobby={lobby} game={game} selection={selection} />
      <div class="mine">
        <Seat lobby={lobby} game={game} seat={seat} />
        {trying ? (
          <>
            <Prompt lobby={lobby} game={game} selection={selection} />
            <PromptButton lobby={lobby} game={game} selection={selection} />
          </>
        ) : (
          <p class="prompt">
            <span class="told">
              {reviewText.made} {moveName(decision.made)}
            </span>
            <span>
              <DecisionMark decision={decision} /> {byStandIn && reviewText.byStandIn}
            </span>
          </p>
        )}
      </div>
      <Hand game={game} selection={selection} />
      <section class="lesson">
        <p role="status">{trying ? <Attempt decision={decision} tried={tried} /> : <Better decision={decision} />}</p>
        <div class="row">
          <Button onClick={() => open(trying ? "show" : "try", seq)}>
            {trying ? reviewText.show : reviewText.tryAgain}
          </Button>
          <Button look="primary" onClick={() => (next ? open(trying ? "try" : "show", next.seq) : goBack(page))}>
            {next ? reviewText.next : reviewText.done}
          </Button>
        </div>
      </section>
    </main>
  );
}

function Better({ decision }: { decision: Decision }) {
  // A link may name any decision.
  if (wasBest(decision)) return <Attempt decision={decision} tried={judgementOf(decision, decision.made)} />;
  return (
    <>
      <strong>
        {reviewText.better} {moveName(decision.best)}.
      </strong>{" "}
      {why(decision, decision.made)} <small>{reviewText.strongPlay}</small>
    </>
  );
}

function Attempt({ decision, tried }: { decision: Decision; tried?: Judged }) {
  if (!tried) {
    return (
      <>
        {reviewText.made} <strong>{moveName(decision.made)}.</strong> {reviewText.find}
      </>
    );
  }
  const says = isSameMove(tried.move, decision.best) ? "isBest" : isFault(tried) ? "notYet" : "asGood";
  return (
    <>
      <strong>{moveName(tried.move)}:</strong> <Mark verdict={tried.verdict} />.{" "}
      {reviewText[says](chanceName(tried.chance))} <small>{reviewText.strongPlay}</small>
    </>
  );
}
