import { type LobbyState, Pace } from "../../net/protocol";
import * as intents from "../../session/intents";
import { isHost } from "../../session/seats";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { Switch } from "../Button";
import { useSession } from "../hooks";
import { Choice } from "./Choice";

const paceNames: Partial<Record<Pace, string>> = {
  [Pace.RELAXED]: t.settings.paces.relaxed,
  [Pace.FAST]: t.settings.paces.fast,
};

// A table that is listed for strangers and lets nobody in makes no sense, so each of the two ends the other.
const excludes = { hints: {}, open: { locked: false }, locked: { open: false } };

/** What the host may change at any time, also while a game runs. */
export function TableSettings({ lobby }: { lobby: LobbyState }) {
  const { session, state } = useSession();
  const { options } = lobby;
  const off = !isHost(lobby) || !isLive(state);
  return (
    <div class="items">
      <Choice
        label={t.settings.pace}
        hint={t.settings.paceHint}
        value={options?.pace ?? Pace.NORMAL}
        values={[Pace.RELAXED, Pace.NORMAL, Pace.FAST]}
        show={(pace: Pace) => paceNames[pace] ?? t.settings.paces.normal}
        off={off}
        onChange={(pace) => session.ask(intents.setOptions({ pace }))}
      />
      {(state.hasOpenTables ? (["hints", "open", "locked"] as const) : (["hints", "locked"] as const)).map((name) => (
        <Switch
          key={name}
          label={t.settings[name]}
          hint={t.settings[`${name}Hint`]}
          on={options?.[name] ?? false}
          off={off || state.pending.includes(name)}
          onChange={(on) => session.ask(intents.setOptions({ [name]: on, ...(on && excludes[name]) }, name))}
        />
      ))}
    </div>
  );
}
