import { useLayoutEffect, useState } from "preact/hooks";
import { narrate } from "../game/narrate";
import { useSession } from "./hooks";

const LINES_KEPT = 12;

/** Tells a screen reader what happens at the table. It follows the session, since a render may skip a state. */
export function Announcer() {
  const { session } = useSession();
  const [lines, setLines] = useState<{ id: number; text: string }[]>([]);
  useLayoutEffect(() => {
    let before = session.state.game;
    let id = 0;
    return session.subscribe(() => {
      const { game, lobby, rounds } = session.state;
      if (game && lobby && game !== before) {
        const news = narrate(before, game, lobby.seats, rounds).map((text) => ({ id: id++, text }));
        setLines((old) => [...old, ...news].slice(-LINES_KEPT));
      }
      before = game;
    });
  }, [session]);
  return (
    <div class="unseen" role="log" aria-live="polite">
      {lines.map(({ id, text }) => (
        <p key={id}>{text}</p>
      ))}
    </div>
  );
}
