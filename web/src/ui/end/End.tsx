import { isAsked } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost } from "../../session/seats";
import { isLive, type Result, runningGame } from "../../session/state";
import { seatName, t } from "../../text";
import { About } from "../About";
import { Button, IntentButton } from "../Button";
import { useSession } from "../hooks";
import { StartButton } from "../lobby/Lobby";
import { PageHeader } from "../PageHeader";
import { Outcome } from "./Outcome";

/** It stays until this player leaves it, also once the next game has begun. */
export function End({ lobby, result }: { lobby: LobbyState; result: Result }) {
  const { state } = useSession();
  return (
    <main class="page end" data-live={isLive(state)}>
      <PageHeader lobby={lobby} />
      <Outcome result={result} />
      <footer class="dock">
        <p role="status">
          <Situation lobby={lobby} />
        </p>
        <WaysOn lobby={lobby} />
      </footer>
    </main>
  );
}

function Situation({ lobby }: { lobby: LobbyState }) {
  const next = runningGame(useSession().state);
  if (!next) return isHost(lobby) ? null : <About name={seatName(lobby.seats, lobby.host)} says={t.end.rematchBy} />;
  return (
    <>
      {t.results.nextBegun} {isAsked(next) && <strong>{t.table.yourTurn}</strong>}
    </>
  );
}

function WaysOn({ lobby }: { lobby: LobbyState }) {
  const { session, state } = useSession();
  const leave = () => session.leaveResult();
  if (runningGame(state)) {
    return (
      <Button look="primary" onClick={leave}>
        {t.results.toGame}
      </Button>
    );
  }
  return (
    <div class="row">
      <IntentButton intent={intents.returnToLobby} onClick={leave}>
        {t.end.toLobby}
      </IntentButton>
      {isHost(lobby) && <StartButton lobby={lobby} label={t.end.rematch} />}
    </div>
  );
}
