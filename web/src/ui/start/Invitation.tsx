import { namesInForce } from "../../game/options";
import { type LobbyInfo, type LobbySeat, Stage } from "../../net/protocol";
import * as intents from "../../session/intents";
import { SHOWN_BY_INVITE } from "../../session/joining";
import { claimableSeats, hasRoom, whyNoSeat } from "../../session/seats";
import { type Invite, isLive, runningGame } from "../../session/state";
import { t } from "../../text";
import { Icon } from "../art/Icon";
import { Button, IntentButton } from "../Button";
import { Dialog } from "../Dialog";
import { useFocusRescue, useSession } from "../hooks";
import { Note } from "../Note";
import { usePolling } from "../polling";
import { TableCode } from "../Share";
import { cannotEnter, Form, NameField, type PlayerName } from "./Form";

/** A game ends, a seat comes free, or the server notices that a phone has died. */
const CHECK_EVERY_MS = 5000;

/** Keeps an invitation up to date. A code without a table is not tried again, since each try counts as a guess. */
function useCheckedInvite({ problem }: Invite, wanted = true): void {
  const { session, state } = useSession();
  const active = wanted && isLive(state) && problem !== "no_such_table";
  usePolling(() => session.joining.checkInvite(), CHECK_EVERY_MS, active);
}

/** The table that a link leads to, and what this player can do there. */
export function Invitation({ invite, name }: { invite: Invite; name: PlayerName }) {
  const { session, state } = useSession();
  const { claiming } = state;
  useCheckedInvite(invite, !claiming);
  useFocusRescue(".start .panel :is(input, button)");
  return (
    <section class="panel stack">
      <h2 class="invited">
        {invite.table?.canJoin && !claiming ? t.invite.invited : t.invite.table} <TableCode code={invite.code} />
      </h2>
      {claiming ? <Claiming seat={claiming} /> : <Ways invite={invite} name={name} />}
      {!claiming && (
        <Button look="quiet" onClick={() => session.dismiss("invite")}>
          {t.invite.back}
        </Button>
      )}
    </section>
  );
}

function Ways({ invite: { code, table, problem }, name }: { invite: Invite; name: PlayerName }) {
  const { session, state } = useSession();
  if (problem === "no_such_table") return <Note>{t.refusals[problem]}</Note>;
  if (!table && !problem) return <Waiting>{t.invite.checking}</Waiting>;
  const noSeat = table && whyNoSeat(table);
  const rules = table?.options ? namesInForce(table.options) : [];
  const { obstacle } = state;
  // The table as it is now says more than an earlier refusal does.
  const refusal = table ? obstacle && !SHOWN_BY_INVITE.includes(obstacle) && obstacle : (obstacle ?? problem);
  return (
    <>
      {table && <Names seats={table.seats} />}
      {rules.length > 0 && <small class="centred">{rules.join(" · ")}</small>}
      {refusal && <Note>{t.refusals[refusal]}</Note>}
      {noSeat ? (
        <NoSeat table={table} why={t.refusals[noSeat]} />
      ) : (
        <Form onSubmit={() => name.submit((given) => session.joining.join(code, given))}>
          <NameField name={name} />
          <Button submit look="primary" off={cannotEnter(state)}>
            {t.invite.takeSeat}
          </Button>
        </Form>
      )}
      {table && <WayBack table={table} />}
    </>
  );
}

function Names({ seats }: { seats: LobbySeat[] }) {
  return (
    <ul class="names" aria-label={t.lobby.seats}>
      {seats.map(({ id, name, bot }) => (
        <li key={id}>
          {bot && <Icon name="bot" />}
          <bdi>{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

function NoSeat({ table, why }: { table: LobbyInfo; why: string }) {
  const { session } = useSession();
  const { code, canWatch, locked, stage } = table;
  const watching = canWatch ? stage === Stage.RUNNING && t.invite.watchMeanwhile : !locked && t.invite.noWatching;
  return (
    <>
      <Note>{[why, watching].filter(Boolean).join(" ")}</Note>
      {canWatch && (
        <IntentButton
          look="primary"
          icon="eye"
          intent={intents.watch(code)}
          onClick={() => session.joining.watch(code)}
        >
          {t.invite.watch}
        </IntentButton>
      )}
    </>
  );
}

/** For a player who sits at this table already, on a device that they have lost. */
function WayBack({ table }: { table: LobbyInfo }) {
  const { session } = useSession();
  const seats = claimableSeats(table);
  if (seats.length === 0) return table.canJoin ? null : <small class="centred">{t.claim.noneAway}</small>;
  return (
    <>
      <p class="divider">{t.claim.yours}</p>
      {seats.map((seat) => (
        <IntentButton
          key={seat.id}
          intent={intents.claim(table.code, seat.id)}
          onClick={() => session.joining.claim(table.code, seat)}
        >
          <span class="clipped">{t.claim.iAm(seat.name)}</span>
        </IntentButton>
      ))}
    </>
  );
}

function Claiming({ seat }: { seat: LobbySeat }) {
  return (
    <>
      <Waiting>{t.claim.waiting(seat.name)}</Waiting>
      <small class="centred">{t.claim.waitingDetail}</small>
      <IntentButton guarded intent={intents.withdrawClaim}>
        {t.claim.withdraw}
      </IntentButton>
    </>
  );
}

function Waiting({ children }: { children: string }) {
  return (
    <p class="waiting" role="status">
      <Icon name="spinner" />
      <span>{children}</span>
    </p>
  );
}

/** Asks a player who has opened an invitation to one table while they are at another. */
export function OtherTable({ here, invite }: { here: string; invite: Invite }) {
  const { session, state } = useSession();
  useCheckedInvite(invite);
  const { code, table, problem } = invite;
  const stay = () => session.dismiss("invite");
  const why = problem ?? (table && whyNoSeat(table));
  const mayGo = table && !problem && hasRoom(table);
  return (
    <Dialog title={t.otherTable.title} onClose={stay}>
      {!table && !problem && <Waiting>{t.invite.checking}</Waiting>}
      {why && <Note>{`${t.invite.table} ${code}: ${t.refusals[why]}`}</Note>}
      {mayGo && <p>{t.otherTable.detail(here, code)}</p>}
      {mayGo && runningGame(state)?.you !== undefined && <p>{t.menu.leaveDetail}</p>}
      <div class="row">
        <Button onClick={stay}>{t.menu.stay}</Button>
        {mayGo && (
          <IntentButton guarded look="danger" intent={intents.leave} onClick={() => session.joining.leaveForInvite()}>
            {table.canJoin ? t.otherTable.join : t.otherTable.go}
          </IntentButton>
        )}
      </div>
    </Dialog>
  );
}
