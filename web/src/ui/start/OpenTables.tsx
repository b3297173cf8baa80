import { useState } from "preact/hooks";
import { namesInForce } from "../../game/options";
import { MAX_SEATS } from "../../game/view";
import { type OpenTable, Pace } from "../../net/protocol";
import { isLive } from "../../session/state";
import { t } from "../../text";
import { Button } from "../Button";
import { useSession } from "../hooks";
import { usePolling } from "../polling";
import { cannotEnter, type PlayerName } from "./Form";

/** Just under the idle page's time between pings, so the list costs the server no more messages than those. */
const LIST_EVERY_MS = 14_000;
const SHOWN_AT_FIRST = 4;

/** The tables that wait for strangers. A server that starts no games is not asked for them. */
export function OpenTables({ name }: { name: PlayerName }) {
  const { session, state } = useSession();
  const [showAll, setShowAll] = useState(false);
  const listed = state.hasOpenTables && state.acceptingGames;
  usePolling(() => session.joining.listTables(), LIST_EVERY_MS, listed && isLive(state));
  const { openTables } = state;
  if (!listed || openTables.length === 0) return null;
  const shown = showAll ? openTables : openTables.slice(0, SHOWN_AT_FIRST);
  const join = (code: string) => name.submit((given) => session.joining.joinOpenTable(code, given), t.start.anonymous);
  return (
    <section class="panel stack">
      <h2>{t.openTables.title}</h2>
      <ul class="roster open-tables" aria-label={t.openTables.title}>
        {shown.map((table) => (
          <li key={table.code}>
            <span class="who">
              <bdi>{people(table)}</bdi>
              <small>{describe(table)}</small>
            </span>
            <Button
              label={t.openTables.joinOf(people(table))}
              off={cannotEnter(state)}
              onClick={() => join(table.code)}
            >
              {t.start.join}
            </Button>
          </li>
        ))}
      </ul>
      {shown.length < openTables.length && (
        <Button look="quiet" onClick={() => setShowAll(true)}>
          {t.openTables.showAll(openTables.length)}
        </Button>
      )}
    </section>
  );
}

const people = ({ seats }: OpenTable): string => seats.flatMap(({ name, bot }) => (bot ? [] : name)).join(", ");

function describe({ seats, options }: OpenTable): string {
  const bots = seats.filter(({ bot }) => bot).length;
  return [
    t.openTables.seats(seats.length, MAX_SEATS),
    bots > 0 && t.openTables.bots(bots),
    options?.rounds && t.openTables.rounds(options.rounds),
    options?.turnSeconds && t.openTables.turnSeconds(options.turnSeconds),
    options?.pace === Pace.RELAXED && t.settings.paces.relaxed,
    options?.pace === Pace.FAST && t.settings.paces.fast,
    ...(options ? namesInForce(options) : []),
    options?.hints && t.settings.hints,
  ]
    .filter(Boolean)
    .join(" · ");
}
