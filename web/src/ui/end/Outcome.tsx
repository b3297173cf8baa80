// How a game ended, as the end screen and a result's own page show it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { points, ranking, type Standing } from "../../game/scores";
import { resultUrl } from "../../results/http";
import { pageLink, replayOf } from "../../results/pages";
import type { Result } from "../../session/state";
import { listOf, seatName, t } from "../../text";
import { Avatar } from "../Avatar";
import { Icon } from "../art/Icon";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { goTo } from "../navigation";
import { ScorePad } from "../ScorePad";
import { Share } from "../Share";
import { Chart } from "./Chart";

/** Says who won. `places` go by seat. */
export function verdict(names: string[], places: number[], you?: number): string {
  const winners = names.filter((_, seat) => places[seat] === 1);
  if (winners.length > 1) return t.end.shared(listOf(winners));
  return places.indexOf(1) === you ? t.end.youWin : t.end.wins(listOf(winners));
}

/** `children` stand beneath the winner's name. */
export function Outcome({ result, children }: { result: Result; children?: ComponentChildren }) {
  const { game, seats, rounds } = result;
  const { result: id, you } = game;
  const [shown, setShown] = useState<"pad" | "share">();
  const close = () => setShown(undefined);
  // Only a tournament's seats have exact bids, which decide between equal totals.
  const standings = ranking(
    game.seats.map(({ score }) => score),
    game.seats.map(({ exactBids }) => exactBids),
  );
  const names = game.seats.map((_, seat) => seatName(seats, seat));
  const places = [...standings].sort((a, b) => a.seat - b.seat).map(({ place }) => place);
  return (
    <>
      <div class="verdict">
        <Icon name="crown" />
        <h1 tabIndex={-1}>{verdict(names, places, you)}</h1>
        {children}
      </div>
      <div class="columns">
        <section class="panel stack">
          <h2>{t.end.ranking}</h2>
          <Ranking result={result} standings={standings} />
          {id && (
            <div class="row look-back">
              <Button icon="bulb" onClick={() => goTo({ is: "review", id, seat: you ?? standings[0]?.seat ?? 0 })}>
                {you === undefined ? t.results.reviewAny : t.results.review}
              </Button>
              <Button icon="play" onClick={() => goTo(replayOf(id, you))}>
                {t.results.replay}
              </Button>
            </div>
          )}
        </section>
        <section class="panel stack">
          <h2>{t.end.chart}</h2>
          <Chart result={result} />
          <div class="row">
            <Button icon="pad" onClick={() => setShown("pad")}>
              {t.pad.title}
            </Button>
            {id && (
              <>
                <Button icon="share" onClick={() => setShown("share")}>
                  {t.results.share}
                </Button>
                <a class="button" href={resultUrl(`${id}/record`)} download>
                  <Icon name="download" />
                  {t.end.record}
                </a>
              </>
            )}
          </div>
        </section>
      </div>
      {shown === "pad" && (
        <Dialog title={t.pad.title} onClose={close}>
          <ScorePad seats={seats} rounds={rounds} ranks={game.seats} />
        </Dialog>
      )}
      {shown === "share" && id && (
        <Dialog title={t.results.share} onClose={close}>
          <p>{t.results.shareDetail}</p>
          <Share link={pageLink({ is: "result", id })} label={t.results.link} />
        </Dialog>
      )}
    </>
  );
}

function Ranking({ result: { seats, rounds }, standings }: { result: Result; standings: Standing[] }) {
  const exactBids = (seat: number) => rounds.filter(({ bids, tricks }) => bids[seat] === tricks[seat]).length;
  return (
    <ol class="roster ranking" aria-label={t.end.ranking}>
      {standings.map(({ seat, score, place }) => (
        <li key={seat} data-place={place}>
          <span class="place">{place}</span>
          <Avatar seat={seat} who={seats[seat]} />
          <span class="who">
            <bdi translate={false}>{seatName(seats, seat)}</bdi>
            <small>{t.end.exact(exactBids(seat), rounds.length)}</small>
            {seats[seat]?.abandoned && <small>{t.end.finishedByBot}</small>}
          </span>
          <strong>{points(score)}</strong>
        </li>
      ))}
    </ol>
  );
}
