import { moveName } from "../../game/moves";
import { type ReviewPage, replayOf } from "../../results/pages";
import { costliest, type Decision } from "../../results/review";
import type { Summary } from "../../results/summary";
import { reviewText } from "../../text/review";
import { CardArt } from "../art/Card";
import { Button } from "../Button";
import { Choice } from "../lobby/Choice";
import { Note } from "../Note";
import { changeTo, goTo } from "../navigation";
import { DecisionMark, DecisionPage } from "./Decision";
import { Bar, Problem } from "./Frame";
import { type Reviewing, useReview } from "./loading";

export function Review({ page, summary }: { page: ReviewPage; summary: Summary }) {
  const { id, seat } = page;
  const review = useReview(id, seat);
  const decisions = review.value;
  const onTable = decisions?.find(({ seq, moves }) => seq === (page.show ?? page.try) && moves.length > 0);
  if (decisions && onTable) {
    return (
      <DecisionPage key={onTable.seq} page={page} summary={summary} decision={onTable} listed={costliest(decisions)} />
    );
  }
  return (
    <main class="page narrow review">
      <Bar page={page} title={reviewText.title} />
      <section class="panel stack">
        <Choice
          label={reviewText.seat}
          value={seat}
          values={[...summary.names.keys()]}
          show={(other) => summary.names[other] ?? ""}
          off={false}
          onChange={(other) => changeTo({ is: "review", id, seat: other })}
        />
        <div class="stack" role="status">
          {decisions ? <Counts decisions={decisions} /> : <Progress review={review} />}
        </div>
      </section>
      {decisions && (
        <>
          <Costliest id={id} seat={seat} listed={costliest(decisions)} />
          <Button icon="play" onClick={() => goTo(replayOf(id, seat))}>
            {reviewText.replay}
          </Button>
        </>
      )}
      <small class="centred">{reviewText.method}</small>
    </main>
  );
}

function Progress({ review }: { review: Reviewing }) {
  if (review.trouble) return <Problem loaded={review} />;
  return (
    <>
      {review.waits ? <Note>{reviewText.waits[review.waits]}</Note> : <p>{reviewText.working}</p>}
      <progress value={review.progress} aria-label={reviewText.title} />
    </>
  );
}

/** The costs are not added up: their sum overstates what was lost. */
function Counts({ decisions }: { decisions: Decision[] }) {
  return (
    <div class="figures">
      {(["good", "inaccuracy", "mistake"] as const).map((verdict) => (
        <p key={verdict} data-verdict={verdict}>
          <strong>{decisions.filter((decision) => decision.verdict === verdict).length}</strong>{" "}
          <small>{reviewText.counts[verdict]}</small>
        </p>
      ))}
    </div>
  );
}

/** The list keeps the better moves to itself, for a player who wants to find them. */
function Costliest({ id, seat, listed }: { id: string; seat: number; listed: Decision[] }) {
  if (listed.length === 0) return <p class="panel centred">{reviewText.flawless}</p>;
  return (
    <section class="panel stack">
      <h2>{reviewText.costliest}</h2>
      <ol class="items" aria-label={reviewText.costliest}>
        {listed.map((decision) => {
          const { seq, round, trick, made } = decision;
          const card = "card" in made ? made : "pass" in made ? { card: made.pass } : undefined;
          return (
            <li key={seq} class="costly">
              <div aria-hidden="true">{card ? <CardArt {...card} /> : <b>{"bid" in made ? made.bid : "★"}</b>}</div>
              <p>
                <strong>{reviewText.where(round, trick)}</strong> <DecisionMark decision={decision} />{" "}
                <span>
                  {reviewText.made} {moveName(made)}
                </span>
              </p>
              <div class="row">
                <Button onClick={() => goTo({ is: "review", id, seat, show: seq })}>{reviewText.show}</Button>
                <Button onClick={() => goTo({ is: "review", id, seat, try: seq })}>{reviewText.tryAgain}</Button>
              </div>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
