import { useEffect } from "preact/hooks";
import { sortHand } from "../../game/cards";
import { moveName } from "../../game/moves";
import { isolated, shortNames } from "../../game/names";
import { signedPoints } from "../../game/scores";
import type { Position } from "../../gen/wizard/v1/result_pb";
import type { Card, GameState, LobbyState, RoundScore } from "../../net/protocol";
import { loadRound, lobbyOf } from "../../results/archive";
import type { ReplayPage } from "../../results/pages";
import { describe, tableAt, trickNumber } from "../../results/replay";
import { type Decision, isFault } from "../../results/review";
import type { Summary } from "../../results/summary";
import { seatName, t } from "../../text";
import { replayText } from "../../text/replay";
import { reviewText } from "../../text/review";
import { CardArt } from "../art/Card";
import { IconButton } from "../Button";
import { goTo } from "../navigation";
import { Arena } from "../table/Arena";
import { Hand } from "../table/Hand";
import { Seat } from "../table/Seat";
import { useSelection } from "../table/selection";
import { Bar, Waiting } from "./Frame";
import { type Reviewing, useLoaded, useReview } from "./loading";
import { Mark } from "./Mark";
import { Recorded } from "./Recorded";
import { ReplayTools } from "./ReplayTools";
import { Steps } from "./Steps";

const LETTERS_IN_A_SENTENCE = 12;

export function Replay({ page, summary }: { page: ReplayPage; summary: Summary }) {
  const { id, round, seat } = page;
  const review = useReview(id, page.marks === "on" ? seat : undefined);
  const loaded = useLoaded(`${round} ${seat}`, async () => ({ round, seat, ...(await loadRound(id, round, seat)) }));
  useEffect(() => {
    if (loaded.value?.round === round && round < summary.rounds) loadRound(id, round + 1, seat).catch(() => {});
  }, [loaded.value]);

  // Until another round has come, the one before stays on the table, at the end that is nearest to it.
  const { positions = [], scoreboard, round: shownRound = round, seat: shownSeat = seat } = loaded.value ?? {};
  const last = positions.length - 1;
  const move = shownRound === round ? Math.min(page.move, last) : shownRound < round ? last : 0;
  const game = tableAt(positions, move, page.hands);
  if (!game) return <Waiting page={page} title={t.results.replay} loaded={loaded} />;

  const lobby = lobbyOf(summary);
  const rounds = scoreboard?.rounds.slice(0, move === last ? shownRound : shownRound - 1) ?? [];
  const shown = { ...page, round: shownRound, seat: shownSeat, move };
  return (
    <Recorded lobby={lobby} game={game} rounds={rounds}>
      <ReplayTable {...{ page: shown, lobby, game, positions, rounds, review }} />
    </Recorded>
  );
}

interface ReplayTableProps {
  page: ReplayPage;
  lobby: LobbyState;
  game: GameState;
  positions: Position[];
  /** Those that have been scored by now. */
  rounds: RoundScore[];
  review: Reviewing;
}

function ReplayTable({ page, lobby, game, positions, rounds, review }: ReplayTableProps) {
  const { id, seat, round, move } = page;
  // A tap on a special card still explains it.
  const selection = { ...useSelection(game), chosen: undefined };
  const open = page.hands === "all";
  const names = shortNames(
    lobby.seats.map(({ name }) => name),
    LETTERS_IN_A_SENTENCE,
  );
  const lines = describe(positions, move, game, names, open);
  const score = rounds[round - 1]?.scores[seat];
  if (score !== undefined) lines.push(replayText.scores(isolated(names[seat] ?? ""), signedPoints(score)));
  const decisions = review.value?.filter((decision) => decision.round === round) ?? [];
  const decision = decisions.find(({ position }) => position === move - 1);
  const trick = trickNumber(game);
  const handOf = (other: number) => (
    <OpenHand
      name={seatName(lobby.seats, other)}
      cards={positions[move]?.hands[other]?.cards ?? []}
      dealt={game.cards}
    />
  );
  const title = (
    <>
      {t.table.roundOf(round, game.rounds)}{" "}
      <small>
        {trick > 0 && `${replayText.trick(trick)} · `}
        <bdi translate={false}>{seatName(lobby.seats, seat)}</bdi>
      </small>
    </>
  );
  return (
    <main
      class="table recorded replay"
      data-live="true"
      data-seq={game.seq}
      data-seats={game.seats.length}
      data-open={open}
    >
      <Bar page={page} title={title}>
        <ReplayTools page={page} lobby={lobby} game={game} rounds={rounds} />
      </Bar>
      <Arena lobby={lobby} game={game} selection={selection} handOf={open ? handOf : undefined} />
      <div class="mine">
        <Seat lobby={lobby} game={game} seat={seat} />
        <p class="prompt" aria-live="polite" aria-atomic="true">
          <span class="told">{lines.join(". ")}</span>
          {page.marks === "on" && <Judgement review={review} decision={decision} />}
        </p>
        {decision && isFault(decision) && (
          <IconButton
            icon="bulb"
            label={reviewText.show}
            onClick={() => goTo({ is: "review", id, seat, show: decision.seq })}
          />
        )}
      </div>
      <Hand game={game} selection={selection} />
      <Steps page={page} positions={positions} rounds={game.rounds} decisions={decisions} />
    </main>
  );
}

function Judgement({ review, decision }: { review: Reviewing; decision?: Decision }) {
  if (review.trouble) return <span>{reviewText.noMarks}</span>;
  if (!review.value) return <span>{review.waits ? reviewText.waitsShort : reviewText.working}</span>;
  if (!decision) return null;
  return (
    <span>
      <Mark verdict={decision.verdict} /> {isFault(decision) && `· ${reviewText.better} ${moveName(decision.best)}`}
    </span>
  );
}

/** The corners of another seat's cards. The places of played cards stay, so that the table keeps its size. */
function OpenHand({ name, cards, dealt }: { name: string; cards: Card[]; dealt: number }) {
  return (
    <ul class="open-hand" aria-label={replayText.handOf(name)}>
      {sortHand(cards).map(({ card, key }) => (
        <li key={key}>
          <CardArt card={card} named />
        </li>
      ))}
      {Array.from({ length: dealt - cards.length }, (_, index) => (
        <li key={index} aria-hidden="true" />
      ))}
    </ul>
  );
}
