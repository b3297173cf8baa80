import { useState } from "preact/hooks";
import { MAX_SEATS, MIN_SEATS } from "../../game/view";
import type { LobbySeat, LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { t } from "../../text";
import { Avatar } from "../Avatar";
import { IntentButton } from "../Button";

export function Seats({ lobby }: { lobby: LobbyState }) {
  const isHost = lobby.you === lobby.host;
  const { seats, watchers } = lobby;
  return (
    <section class="panel stack players">
      <h2>
        {t.lobby.seats}{" "}
        <small>
          {watchers > 0 && `${t.lobby.watchers(watchers)} · `}
          {seats.length} / {MAX_SEATS}
        </small>
      </h2>
      <ul class="roster" aria-label={t.lobby.seats}>
        {seats.map((who, seat) => (
          <li key={who.name}>
            <Avatar seat={seat} who={who} />
            <span class="who">
              <bdi>{who.name}</bdi>
              <small data-present={who.bot ? undefined : who.connected}>{describe(lobby, who, seat)}</small>
            </span>
            {isHost && seat !== lobby.you && (
              <IntentButton
                look="icon"
                icon="close"
                label={t.lobby.remove(who.name)}
                intent={intents.removeSeat(lobby, seat)}
              />
            )}
          </li>
        ))}
        {Array.from({ length: MAX_SEATS - seats.length }, (_, index) => seats.length + index).map((seat) => (
          <li key={seat} class="free" data-needed={seat < MIN_SEATS} aria-hidden="true">
            <span class="avatar" />
            {t.lobby.free}
          </li>
        ))}
      </ul>
      {isHost && <AddBot lobby={lobby} />}
    </section>
  );
}

function describe(lobby: LobbyState, who: LobbySeat, seat: number): string {
  const strength = (t.lobby.agents as Record<string, string | undefined>)[who.agent ?? ""];
  const presence = who.connected ? t.lobby.here : t.lobby.away;
  const parts = who.bot
    ? [t.lobby.bot, strength]
    : [presence, seat === lobby.host && t.lobby.host, seat === lobby.you && t.you];
  return parts.filter(Boolean).join(" · ");
}

function AddBot({ lobby }: { lobby: LobbyState }) {
  const [agent, setAgent] = useState("");
  return (
    <div class="row">
      <select aria-label={t.lobby.strength} value={agent} onChange={(event) => setAgent(event.currentTarget.value)}>
        <option value="">
          {t.lobby.bot}: {t.lobby.usualAgent}
        </option>
        {Object.entries(t.lobby.agents).map(([value, label]) => (
          <option key={value} value={value}>
            {t.lobby.bot}: {label}
          </option>
        ))}
      </select>
      <IntentButton
        icon="plus"
        intent={intents.addBot(lobby, agent || undefined)}
        off={lobby.seats.length >= MAX_SEATS}
      >
        {t.lobby.addBot}
      </IntentButton>
    </div>
  );
}
