import { useLayoutEffect, useState } from "preact/hooks";
import { Phase, Stage } from "../net/protocol";
import type { Session } from "../session/session";
import type { State } from "../session/state";
import { t } from "../text";
import { Announcement } from "./Announcement";
import { Announcer } from "./Announcer";
import { Sprite } from "./art/Sprite";
import { Button } from "./Button";
import { Claims } from "./Claims";
import { Company } from "./company/Company";
import { End } from "./end/End";
import { MissedGame } from "./end/MissedGame";
import { SessionContext, useObserved } from "./hooks";
import { lazy } from "./lazy";
import { Lobby } from "./lobby/Lobby";
import { ConnectionBanner, OtherSeat, Replaced, Toasts } from "./Notices";
import { goTo, offeredGames, shownPage } from "./navigation";
import { OtherTable } from "./start/Invitation";
import { Splash, Start } from "./start/Start";
import { Table } from "./table/Table";

const Pages = lazy(
  async () => (await import("./results/Pages")).Pages,
  <Button onClick={() => goTo(undefined)}>{t.close}</Button>,
);
const GamesOffer = lazy(async () => (await import("./results/GamesOffer")).GamesOffer);

export function App({ session }: { session: Session }) {
  const [state, setState] = useState(session.state);
  useLayoutEffect(() => session.subscribe(() => setState(session.state)), [session]);
  const replaced = state.status.is === "replaced";
  const page = useObserved(shownPage);
  const offer = useObserved(offeredGames);
  return (
    <SessionContext.Provider value={{ session, state }}>
      <Sprite />
      <Announcement />
      {(!page || state.lobby) && <ConnectionBanner />}
      {!replaced && state.lobby && <Claims lobby={state.lobby} />}
      <Company>
        {page ? <Pages page={page} /> : replaced ? <Replaced /> : <Screen state={state} />}
        <Announcer />
      </Company>
      {!replaced && state.synced && state.invite && state.lobby && (
        <OtherTable key={state.invite.code} here={state.lobby.code} invite={state.invite} />
      )}
      {!replaced && state.otherSeat && <OtherSeat />}
      {offer && <GamesOffer key={offer} packed={offer} />}
      <MissedGame />
      <Toasts />
    </SessionContext.Provider>
  );
}

function Screen({ state }: { state: State }) {
  const { lobby, game, closing, result } = state;
  if (!lobby || (state.preparing && !game)) return state.arriving ? <Splash /> : <Start />;
  // The game's last trick lies on the table before its result is shown. A trick of the next game does not.
  if (closing && game?.phase === Phase.FINISHED) return <Table lobby={lobby} game={closing} />;
  if (result) return <End lobby={lobby} result={result} />;
  if (game && game.phase !== Phase.FINISHED) return <Table lobby={lobby} game={closing ?? game} />;
  return lobby.stage === Stage.RUNNING && !state.synced ? <Splash /> : <Lobby lobby={lobby} />;
}
