import { allRounds } from "../../game/options";
import { MAX_SEATS, MIN_SEATS } from "../../game/view";
import { type LobbyState, Pace, Stage } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost, seatsThatStay } from "../../session/seats";
import { isLive } from "../../session/state";
import { seatName, t } from "../../text";
import { IntentButton } from "../Button";
import { Evening } from "../end/Evening";
import { useSession } from "../hooks";
import { Note, SeatAlert } from "../Note";
import { PageHeader } from "../PageHeader";
import { Share } from "../Share";
import { HouseRules } from "./HouseRules";
import { Seats } from "./Seats";
import { TableSettings } from "./TableSettings";

const LEAVE_FIRST_GAME = intents.setOptions({ firstGame: false, pace: Pace.NORMAL }, "firstGame");

export function Lobby({ lobby }: { lobby: LobbyState }) {
  const { state } = useSession();
  return (
    <main class="page lobby" data-live={isLive(state)}>
      <PageHeader lobby={lobby} />
      <h1 class="unseen">{t.lobby.title}</h1>
      <SeatAlert />
      {!state.acceptingGames && <Note>{t.lobby.busy}</Note>}
      <Evening lobby={lobby} />
      <div class="columns">
        <section class="panel stack">
          <h2>{t.lobby.invite}</h2>
          <Share link={{ to: "join", value: lobby.code }} label={t.lobby.inviteLink} code={lobby.code} />
        </section>
        <Seats lobby={lobby} />
        <HouseRules lobby={lobby} />
        <section class="panel stack">
          <h2>{t.settings.title}</h2>
          <TableSettings lobby={lobby} />
        </section>
      </div>
      <footer class="dock">
        <NextStep lobby={lobby} />
      </footer>
    </main>
  );
}

function NextStep({ lobby }: { lobby: LobbyState }) {
  const { session } = useSession();
  const seats = seatsThatStay(lobby);
  if (!isHost(lobby)) {
    return (
      <>
        <p>{t.lobby.waitingFor(seatName(lobby.seats, lobby.host))}</p>
        {lobby.you === undefined && seats < MAX_SEATS && !lobby.options?.locked && (
          <IntentButton look="primary" intent={intents.leave} onClick={() => session.joining.stopWatching()}>
            {t.invite.takeSeat}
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
  const { session, state } = useSession();
  const { acceptingGames, result } = state;
  const tooFew = seatsThatStay(lobby) < MIN_SEATS;
  // The lobby says beside the button what is missing. After a game only the button can.
  const hasLearned = lobby.options?.firstGame && lobby.stage === Stage.FINISHED;
  const text = tooFew && result ? t.lobby.tooFew : hasLearned ? t.firstGame.fullGame : label;
  const start = async () => {
    if (!hasLearned || (await session.ask(LEAVE_FIRST_GAME))) await session.ask(intents.start);
  };
  return (
    <IntentButton guarded look="primary" intent={intents.start} off={!acceptingGames || tooFew} onClick={start}>
      {acceptingGames ? text : t.lobby.startBusy}
    </IntentButton>
  );
}
