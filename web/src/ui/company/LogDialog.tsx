import { isAsked } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import { mutedSeats, seatKey } from "../../preferences";
import { t } from "../../text";
import { Button, Switch } from "../Button";
import { Dialog } from "../Dialog";
import { useObserved, useSession } from "../hooks";
import { ChatForm } from "./ChatForm";
import { useCompany } from "./context";
import { Words } from "./Line";

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function LogDialog({ lobby, onClose }: { lobby: LobbyState; onClose(): void }) {
  const { hasChat, game } = useSession().state;
  const seated = lobby.you !== undefined;
  return (
    <Dialog title={hasChat ? t.chat.title : t.log.title} class="company" onClose={onClose}>
      {game && isAsked(game) && !game.paused && (
        <Button look="primary" onClick={onClose}>
          {t.log.backToTurn}
        </Button>
      )}
      <Entries />
      {hasChat && (seated ? <ChatForm onReacted={onClose} /> : <small>{t.chat.playersOnly}</small>)}
      {hasChat && <Muting lobby={lobby} />}
    </Dialog>
  );
}

function Entries() {
  const { entries } = useCompany();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus.
    <div class="entries" role="log" aria-label={t.log.title} tabIndex={0}>
      <div>
        {entries.length === 0 && <p>{t.log.empty}</p>}
        {entries.map((entry) => (
          <p key={entry.id}>
            <span>
              <Words entry={entry} />
            </span>
            {entry.at !== undefined && <time aria-hidden="true">{timeOfDay.format(entry.at)}</time>}
          </p>
        ))}
      </div>
    </div>
  );
}

function Muting({ lobby }: { lobby: LobbyState }) {
  const muted = useObserved(mutedSeats);
  const others = lobby.seats.filter(({ bot }, seat) => !bot && seat !== lobby.you);
  if (others.length === 0) return null;
  return (
    <details>
      <summary>{t.chat.muting}</summary>
      <div class="items">
        {others.map(({ id, name }) => {
          const key = seatKey(lobby.code, id);
          const change = (on: boolean) => mutedSeats.set(on ? [...muted, key] : muted.filter((other) => other !== key));
          return <Switch key={id} label={t.chat.mute(name)} on={muted.includes(key)} onChange={change} />;
        })}
      </div>
    </details>
  );
}
