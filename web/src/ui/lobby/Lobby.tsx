import { allRounds, MAX_SEATS, MIN_SEATS } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isLive } from "../../session/state";
import { seatName, t } from "../../text";
import { IntentButton } from "../Button";
import { useSession } from "../hooks";
import { Note, SeatNotice } from "../Notices";
import { PageHeader } from "../PageHeader";
import { Share } from "../Share";
import { HouseRules } from "./HouseRules";
import { Seats } from "./Seats";

export function Lobby({ lobby }: { lobby: LobbyState }) {
  const { state } = useSession();
  return (
    <main class="page lobby" data-live={isLive(state)}>
      <PageHeader lobby={lobby} />
      <h1 class="unseen">{t.lobby.title}</h1>
      <SeatNotice />
      {!state.acceptingGames && <Note>{t.lobby.busy}</Note>}
      <div class="columns">
        <section class="panel stack">
          <h2>{t.lobby.invite}</h2>
          <Share link={{ to: "join", value: lobby.code }} label={t.lobby.inviteLink} code={lobby.code} />
        </section>
        <Seats lobby={lobby} />
        <HouseRules lobby={lobby} />
      </div>
      <footer class="dock">
        <NextStep lobby={lobby} />
      </footer>
    </main>
  );
}

function NextStep({ lobby }: { lobby: LobbyState }) {
  const { session } = useSession();
  const seats = lobby.seats.length;
  if (lobby.you !== lobby.host) {
    return (
      <>
        <p>{t.lobby.waitingFor(seatName(lobby.seats, lobby.host))}</p>
        {lobby.you === undefined && seats < MAX_SEATS && (
          <IntentButton look="primary" intent={intents.leave} onClick={() => session.sitDown()}>
            {t.start.takeSeat}
          </IntentButton>
        )}
      </>
    );
  }
  const all = allRounds(seats, lobby.options);
  const rounds = Math.min(lobby.options?.rounds || all, all);
  return (
    <>
      <p>{seats < MIN_SEATS ? t.lobby.needSeats(MIN_SEATS - seats) : t.lobby.summary(seats, rounds)}</p>
      <StartButton lobby={lobby} label={t.lobby.start} />
    </>
  );
}

export function StartButton({ lobby, label }: { lobby: LobbyState; label: string }) {
  const { acceptingGames } = useSession().state;
  return (
    <IntentButton look="primary" intent={intents.start} off={!acceptingGames || lobby.seats.length < MIN_SEATS}>
      {acceptingGames ? label : t.lobby.startBusy}
    </IntentButton>
  );
}
