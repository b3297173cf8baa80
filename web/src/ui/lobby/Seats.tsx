import { useState } from "preact/hooks";
import { MAX_SEATS, MIN_SEATS } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost } from "../../session/seats";
import { t } from "../../text";
import { IntentButton } from "../Button";
import { useSession } from "../hooks";
import { agentName, ConfirmHostAction, type HostAction, Roster } from "./Roster";

export function Seats({ lobby }: { lobby: LobbyState }) {
  const [action, setAction] = useState<HostAction>();
  const { seats, watchers } = lobby;
  return (
    <section class="panel stack players">
      <h2>
        {t.lobby.seats}{" "}
        <small>{`${watchers > 0 ? `${t.lobby.watchers(watchers)} · ` : ""}${seats.length} / ${MAX_SEATS}`}</small>
      </h2>
      {/* Above the list, so that a growing list moves nothing under the finger that adds to it. */}
      {isHost(lobby) && <AddBot lobby={lobby} />}
      <Roster lobby={lobby} onChoose={setAction}>
        {Array.from({ length: MAX_SEATS - seats.length }, (_, index) => seats.length + index).map((seat) => (
          <li key={seat} class="free" data-needed={seat < MIN_SEATS} aria-hidden="true">
            <span class="avatar" />
            {t.lobby.free}
          </li>
        ))}
      </Roster>
      {action && <ConfirmHostAction action={action} onClose={() => setAction(undefined)} />}
    </section>
  );
}

function AddBot({ lobby }: { lobby: LobbyState }) {
  const { agents, defaultAgent } = useSession().state;
  const [chosen, setChosen] = useState("");
  // A program is offered only while a worker has it.
  const agent = [chosen, defaultAgent].find((name) => agents.includes(name)) ?? agents[0];
  return (
    <div class="row add-bot">
      <select aria-label={t.lobby.strength} value={agent} onChange={(event) => setChosen(event.currentTarget.value)}>
        {agents.map((name) => (
          <option key={name} value={name}>
            {`${t.lobby.bot}: ${agentName(name)}`}
          </option>
        ))}
      </select>
      <IntentButton icon="plus" intent={intents.addBot(agent)} off={lobby.seats.length >= MAX_SEATS}>
        {t.lobby.addBot}
      </IntentButton>
    </div>
  );
}
