import { allRounds } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { Switch } from "../Button";
import { useSession } from "../hooks";

const TURN_SECONDS = [15, 30, 60, 120];
// Switching one of these two on switches the other off, since the server allows only one.
const excludes = { quick: {}, unevenBids: { hiddenBids: false }, hiddenBids: { unevenBids: false } };

export function HouseRules({ lobby }: { lobby: LobbyState }) {
  const { session, state } = useSession();
  const { options } = lobby;
  if (!options) return null;
  const isHost = lobby.you === lobby.host;
  const locked = !isHost || !isLive(state);
  const all = allRounds(lobby.seats.length, options);
  const choose = (name: "rounds" | "turnSeconds") => (value: number) =>
    session.ask(intents.setOptions({ [name]: value }));

  return (
    <section class="panel stack">
      <h2>
        {t.options.title} {!isHost && <small>{t.options.hostOnly}</small>}
      </h2>
      <div class="items">
        <Choice
          label={t.options.rounds}
          value={options.rounds < all ? options.rounds : 0}
          values={Array.from({ length: all - 1 }, (_, index) => index + 1)}
          show={(rounds) => (rounds ? String(rounds) : t.options.all(all))}
          locked={locked}
          onChange={choose("rounds")}
        />
        <Choice
          label={t.options.turnSeconds}
          hint={t.options.turnSecondsHint}
          value={options.turnSeconds}
          values={TURN_SECONDS}
          show={(seconds) => (seconds ? `${seconds} s` : t.options.noLimit)}
          locked={locked}
          onChange={choose("turnSeconds")}
        />
        {(["quick", "unevenBids", "hiddenBids"] as const).map((name) => (
          <Switch
            key={name}
            label={t.options[name]}
            hint={t.options[`${name}Hint`]}
            on={options[name]}
            off={locked || state.pending.includes(name)}
            onChange={(on) => session.ask(intents.setOptions({ [name]: on, ...(on && excludes[name]) }, name))}
          />
        ))}
      </div>
    </section>
  );
}

interface ChoiceProps {
  label: string;
  hint?: string;
  value: number;
  /** Offered besides 0, and besides the present value, which another program may have set. */
  values: number[];
  show(value: number): string;
  locked: boolean;
  onChange(value: number): void;
}

function Choice({ label, hint, value, values, show, locked, onChange }: ChoiceProps) {
  return (
    <label class="setting">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      <select value={value} disabled={locked} onChange={(event) => onChange(Number(event.currentTarget.value))}>
        {[...new Set([0, ...values, value])].map((choice) => (
          <option key={choice} value={choice}>
            {show(choice)}
          </option>
        ))}
      </select>
    </label>
  );
}
