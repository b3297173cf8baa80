import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { narrate } from "../game/narrate";
import { useCompany } from "./company/context";
import { useSession } from "./hooks";

const LINES_KEPT = 12;

/** Tells a screen reader what happens at the table: the game's steps, notices and chat. */
export function Announcer() {
  const { session } = useSession();
  const { entries } = useCompany();
  const [lines, setLines] = useState<{ id: number; text: string }[]>([]);
  const say = (texts: string[]) =>
    setLines((old) => {
      const first = (old.at(-1)?.id ?? 0) + 1;
      return [...old, ...texts.map((text, index) => ({ id: first + index, text }))].slice(-LINES_KEPT);
    });

  // It follows the session, since a render may skip a state.
  useLayoutEffect(() => {
    let before = session.state.game;
    return session.subscribe(() => {
      const { game, lobby, rounds } = session.state;
      if (game && lobby && game !== before) say(narrate(before, game, lobby.seats, rounds));
      before = game;
    });
  }, [session]);

  const said = useRef(0);
  useLayoutEffect(() => {
    const news = entries.filter(({ id, priority }) => id > said.current && priority !== "quiet");
    said.current = Math.max(said.current, entries.at(-1)?.id ?? 0);
    if (news.length > 0) say(news.map(({ speaker, text }) => (speaker ? `${speaker.name}: ${text}` : text)));
  }, [entries]);

  return (
    <div class="unseen" role="log" aria-live="polite">
      {lines.map(({ id, text }) => (
        <p key={id}>{text}</p>
      ))}
    </div>
  );
}
