import { useLayoutEffect, useRef } from "preact/hooks";
import { isAsked } from "../../game/view";
import type { LobbyState } from "../../net/protocol";
import { mutedSeats, seatKey } from "../../preferences";
import { language, t } from "../../text";
import { Button, Switch } from "../Button";
import { Dialog } from "../Dialog";
import { usePreference, useSession } from "../hooks";
import { ChatForm } from "./ChatForm";
import { useCompany } from "./context";
import { Words } from "./Line";

/** A reader who has scrolled up by more than this is left where they are when a line comes. */
const NEAR_END_PX = 40;
const timeOfDay = new Intl.DateTimeFormat(navigator.language || language, { timeStyle: "short" });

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
  const list = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return undefined;
    const toEnd = () => follows.current && element.scrollTo(0, element.scrollHeight);
    toEnd();
    // The list also changes its height, when the dialog opens or a phone's keyboard comes up.
    const resized = new ResizeObserver(toEnd);
    resized.observe(element);
    return () => resized.disconnect();
  }, [entries.at(-1)]);
  const noteScroll = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) => {
    follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  };
  return (
    <div
      class="entries"
      ref={list}
      role="log"
      aria-label={t.log.title}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus.
      tabIndex={0}
      onScroll={(event) => noteScroll(event.currentTarget)}
    >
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
  );
}

function Muting({ lobby }: { lobby: LobbyState }) {
  const muted = usePreference(mutedSeats);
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
