import { useLayoutEffect, useState } from "preact/hooks";
import { Phase, Stage } from "../net/protocol";
import type { Session } from "../session/session";
import type { State } from "../session/state";
import { Announcement } from "./Announcement";
import { Announcer } from "./Announcer";
import { Sprite } from "./art/Sprite";
import { Claims } from "./Claims";
import { Company } from "./company/Company";
import { End } from "./end/End";
import { SessionContext } from "./hooks";
import { Lobby } from "./lobby/Lobby";
import { ConnectionBanner, OtherSeat, Replaced, Toasts } from "./Notices";
import { OtherTable } from "./start/Invitation";
import { Splash, Start } from "./start/Start";
import { Table } from "./table/Table";

export function App({ session }: { session: Session }) {
  const [state, setState] = useState(session.state);
  useLayoutEffect(() => session.subscribe(() => setState(session.state)), [session]);
  const replaced = state.status.is === "replaced";
  return (
    <SessionContext.Provider value={{ session, state }}>
      <Sprite />
      <ConnectionBanner />
      <Announcement />
      {!replaced && state.lobby && <Claims lobby={state.lobby} />}
      <Company>
        {replaced ? <Replaced /> : <Screen state={state} />}
        <Announcer />
      </Company>
      {!replaced && state.synced && state.invite && state.lobby && (
        <OtherTable key={state.invite.code} here={state.lobby.code} invite={state.invite} />
      )}
      {!replaced && state.otherSeat && <OtherSeat />}
      <Toasts />
    </SessionContext.Provider>
  );
}

function Screen({ state }: { state: State }) {
  const { lobby, game, closing, result } = state;
  if (!lobby || (state.preparing && !game)) return state.arriving ? <Splash /> : <Start />;
  if (game && (closing || game.phase !== Phase.FINISHED)) return <Table lobby={lobby} game={closing ?? game} />;
  if (result) return <End lobby={lobby} result={result} />;
  return lobby.stage === Stage.RUNNING && !state.synced ? <Splash /> : <Lobby lobby={lobby} />;
}
