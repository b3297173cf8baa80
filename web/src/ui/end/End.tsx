import { useState } from "preact/hooks";
import { points, ranking, type Standing } from "../../game/scores";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isLive, type Result } from "../../session/state";
import { language, seatName, t } from "../../text";
import { About } from "../About";
import { Avatar } from "../Avatar";
import { Icon } from "../art/Icon";
import { Button, IntentButton } from "../Button";
import { Dialog } from "../Dialog";
import { useSession } from "../hooks";
import { StartButton } from "../lobby/Lobby";
import { PageHeader } from "../PageHeader";
import { ScorePad } from "../ScorePad";
import { Chart } from "./Chart";

export function End({ lobby, result }: { lobby: LobbyState; result: Result }) {
  const { session, state } = useSession();
  const [showPad, setShowPad] = useState(false);
  const standings = ranking(result.game.seats.map((seat) => seat.score));
  const isHost = lobby.you === lobby.host;
  return (
    <main class="page end" data-live={isLive(state)}>
      <PageHeader lobby={lobby} />
      <div class="verdict">
        <Icon name="crown" />
        <h1>{verdict(result, standings)}</h1>
      </div>
      <div class="columns">
        <Ranking result={result} standings={standings} />
        <section class="panel stack">
          <h2>{t.end.chart}</h2>
          <Chart result={result} />
          <div class="row">
            <Button icon="pad" onClick={() => setShowPad(true)}>
              {t.pad.title}
            </Button>
            <IntentButton icon="download" intent={intents.getRecord}>
              {t.end.record}
            </IntentButton>
          </div>
        </section>
      </div>
      <footer class="dock">
        {!isHost && (
          <p>
            <About name={seatName(lobby.seats, lobby.host)} says={t.end.rematchBy} />
          </p>
        )}
        <div class="row">
          <IntentButton intent={intents.returnToLobby} onClick={() => session.leaveResult()}>
            {t.end.toLobby}
          </IntentButton>
          {isHost && <StartButton lobby={lobby} label={t.end.rematch} />}
        </div>
      </footer>
      {showPad && (
        <Dialog title={t.pad.title} onClose={() => setShowPad(false)}>
          <ScorePad seats={result.seats} rounds={result.rounds} />
        </Dialog>
      )}
    </main>
  );
}

function verdict({ game, seats }: Result, standings: Standing[]): string {
  const winners = standings.filter(({ place }) => place === 1).map(({ seat }) => seat);
  const names = new Intl.ListFormat(language).format(winners.map((seat) => seatName(seats, seat)));
  if (winners.length > 1) return t.end.shared(names);
  return winners[0] === game.you ? t.end.youWin : t.end.wins(names);
}

function Ranking({ result: { seats, rounds }, standings }: { result: Result; standings: Standing[] }) {
  const exactBids = (seat: number) => rounds.filter(({ bids, tricks }) => bids[seat] === tricks[seat]).length;
  return (
    <section class="panel stack">
      <h2>{t.end.ranking}</h2>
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
    </section>
  );
}
