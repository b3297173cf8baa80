import { allRounds } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost } from "../../session/seats";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { Switch } from "../Button";
import { useSession } from "../hooks";
import { Choice } from "./Choice";

const TURN_SECONDS = [0, 15, 30, 60, 120];
// Switching one of these two on switches the other off, since the server allows only one.
const excludes = { quick: {}, unevenBids: { hiddenBids: false }, hiddenBids: { unevenBids: false } };

export function HouseRules({ lobby }: { lobby: LobbyState }) {
  const { session, state } = useSession();
  const { options } = lobby;
  if (!options) return null;
  const off = !isHost(lobby) || !isLive(state);
  const all = allRounds(lobby.seats.length, options);
  const choose = (name: "rounds" | "turnSeconds") => (value: number) =>
    session.ask(intents.setOptions({ [name]: value }));

  return (
    <section class="panel stack house-rules">
      <h2>
        {t.options.title} {!isHost(lobby) && <small>{t.options.hostOnly}</small>}
      </h2>
      <div class="items">
        <Choice
          label={t.options.rounds}
          value={options.rounds < all ? options.rounds : 0}
          values={Array.from({ length: all }, (_, rounds) => rounds)}
          show={(rounds) => (rounds ? String(rounds) : t.options.all(all))}
          off={off}
          onChange={choose("rounds")}
        />
        <Choice
          label={t.options.turnSeconds}
          hint={t.options.turnSecondsHint}
          value={options.turnSeconds}
          values={TURN_SECONDS}
          show={(seconds) => (seconds ? `${seconds} s` : t.options.noLimit)}
          off={off}
          onChange={choose("turnSeconds")}
        />
        {(["quick", "unevenBids", "hiddenBids"] as const).map((name) => (
          <Switch
            key={name}
            label={t.options[name]}
            hint={t.options[`${name}Hint`]}
            on={options[name]}
            off={off || state.pending.includes(name)}
            onChange={(on) => session.ask(intents.setOptions({ [name]: on, ...(on && excludes[name]) }, name))}
          />
        ))}
      </div>
    </section>
  );
}
