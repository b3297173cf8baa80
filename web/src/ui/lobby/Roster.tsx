import type { ComponentChildren } from "preact";
import { type LobbySeat, type LobbyState, Stage } from "../../net/protocol";
import * as intents from "../../session/intents";
import type { Intent } from "../../session/outbox";
import { isHost } from "../../session/seats";
import { t } from "../../text";
import { Avatar } from "../Avatar";
import { Icon } from "../art/Icon";
import { IntentButton } from "../Button";
import { Confirm } from "../Confirm";
import { Dialog } from "../Dialog";

/** Something that the host is about to do to a person. It names them by id, so it stays theirs when rows move. */
export interface HostAction {
  title: string;
  detail: string;
  yes: string;
  intent: Intent;
}

interface RosterProps {
  lobby: LobbyState;
  onChoose(action: HostAction): void;
  /** Further rows. */
  children?: ComponentChildren;
}

/** Everybody at the table, with the host's buttons. */
export function Roster({ lobby, onChoose, children }: RosterProps) {
  return (
    <>
      <ul class="roster" aria-label={t.lobby.seats}>
        {lobby.seats.map((who, seat) => (
          <li key={who.id}>
            <Avatar seat={seat} who={who} />
            <span class="who">
              <bdi>{who.name}</bdi>
              <small data-present={who.bot ? undefined : who.connected}>{describe(lobby, who, seat)}</small>
            </span>
            {isHost(lobby) && seat !== lobby.you && !who.vacant && (
              <SeatButtons lobby={lobby} who={who} onChoose={onChoose} />
            )}
          </li>
        ))}
        {children}
      </ul>
      {isHost(lobby) && lobby.watcherIds.length > 0 && <Watchers lobby={lobby} onChoose={onChoose} />}
    </>
  );
}

export function ConfirmHostAction({ action, onClose }: { action: HostAction; onClose(): void }) {
  return (
    <Dialog title={action.title} onClose={onClose}>
      <Confirm yes={action.yes} intent={action.intent} onYes={onClose} onNo={onClose}>
        {action.detail}
      </Confirm>
    </Dialog>
  );
}

/** A built-in bot has a strength, and an outside program goes by its name. */
export function agentName(agent: string): string {
  return new Map(Object.entries(t.lobby.agents)).get(agent) ?? agent;
}

function describe(lobby: LobbyState, who: LobbySeat, seat: number): string {
  if (who.vacant) return t.lobby.vacant;
  const presence = who.connected ? t.lobby.here : t.lobby.away;
  const parts = who.bot
    ? [t.lobby.bot, who.agent && agentName(who.agent)]
    : [presence, seat === lobby.host && t.lobby.host, seat === lobby.you && t.you];
  return parts.filter(Boolean).join(" · ");
}

function SeatButtons({ lobby, who, onChoose }: RosterProps & { who: LobbySeat }) {
  const running = lobby.stage === Stage.RUNNING;
  const removal = {
    title: t.host.remove(who.name),
    detail: running ? t.host.removeInGameDetail : t.host.removeDetail,
    yes: t.host.removeYes,
    intent: intents.removeSeat(who.id),
  };
  if (who.bot) {
    // A bot is added again with one tap, so one tap may remove it.
    return running ? null : <IntentButton look="icon" icon="close" label={removal.title} intent={removal.intent} />;
  }
  const handover = {
    title: t.host.makeHost(who.name),
    detail: t.host.makeHostDetail,
    yes: t.host.makeHostYes,
    intent: intents.makeHost(who.id),
  };
  return (
    <span class="actions">
      {who.connected && <ActionButton icon="crown" action={handover} onChoose={onChoose} />}
      <ActionButton icon="close" action={removal} onChoose={onChoose} />
    </span>
  );
}

/** Watchers have no names, so they are told apart by the order in which they came. */
function Watchers({ lobby: { watcherIds }, onChoose }: RosterProps) {
  return (
    <ul class="roster" aria-label={t.host.watchers}>
      {watcherIds.map((id, index) => {
        const name = t.host.watcher(index + 1);
        const intent = intents.removeWatcher(id);
        const action = { title: t.host.remove(name), detail: t.host.removeDetail, yes: t.host.removeYes, intent };
        return (
          <li key={id}>
            <span class="avatar watcher">
              <Icon name="eye" />
            </span>
            <span class="who">
              <bdi>{name}</bdi>
              {index > 0 && index === watcherIds.length - 1 && <small>{t.host.cameLast}</small>}
            </span>
            <ActionButton icon="close" action={action} onChoose={onChoose} />
          </li>
        );
      })}
    </ul>
  );
}

interface ActionButtonProps {
  icon: "crown" | "close";
  action: HostAction;
  onChoose(action: HostAction): void;
}

function ActionButton({ icon, action, onChoose }: ActionButtonProps) {
  const choose = () => onChoose(action);
  return <IntentButton look="icon" icon={icon} label={action.title} intent={action.intent} onClick={choose} />;
}
