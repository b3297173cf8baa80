import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { type Entry, emptyLog, follow, waitingLines, withEntry } from "../../game/log";
import { mutedSeats, seatKey } from "../../preferences";
import { useObserved, usePageVisible, useSession } from "../hooks";
import { CompanyContext, type CompanyState } from "./context";
import { LogDialog } from "./LogDialog";

const GLANCE_MS = 2000;
const MS_PER_LETTER = 60;
const LONGEST_MS = 9000;

/** Keeps the log and what has been seen of it, which outlast the change from lobby to table to end screen. */
export function Company({ children }: { children: ComponentChildren }) {
  const { session, state } = useSession();
  const [log, setLog] = useState(emptyLog);
  const [isOpen, setOpen] = useState(false);
  const [read, setRead] = useState(0);
  const muted = useObserved(mutedSeats);
  useLayoutEffect(() => session.subscribe(() => setLog((old) => follow(old, session.state))), [session]);

  const lobby = state.status.is === "replaced" ? undefined : state.lobby;
  useLayoutEffect(() => {
    if (!lobby) setOpen(false);
    else if (isOpen) setRead(log.latest);
  }, [lobby, isOpen, log.latest]);

  const entries = log.entries.filter(
    ({ speaker }) => !speaker || !muted.includes(seatKey(log.code ?? "", speaker.seatId)),
  );
  const isUnread = ({ id, speaker, priority }: Entry) => id > read && speaker?.isMe === false && priority !== "quiet";
  const company: CompanyState = {
    entries,
    passing: usePassing(entries, read),
    unread: entries.filter(isUnread).length,
    openLog: () => setOpen(true),
    tell: (text, priority) => setLog((old) => withEntry(old, { text, priority, at: Date.now() })),
  };
  return (
    <CompanyContext.Provider value={company}>
      {children}
      {isOpen && lobby && <LogDialog lobby={lobby} onClose={() => setOpen(false)} />}
    </CompanyContext.Provider>
  );
}

/** Shows one entry after another, each for as long as it takes to read. Time in a hidden tab does not count. */
function usePassing(entries: Entry[], read: number): Entry | undefined {
  const [passed, setPassed] = useState(0);
  const visible = usePageVisible();
  const [current] = waitingLines(entries, Math.max(passed, read));
  useEffect(() => {
    if (!current || !visible) return undefined;
    const ms = Math.min(LONGEST_MS, GLANCE_MS + current.text.length * MS_PER_LETTER);
    const timer = setTimeout(() => setPassed(current.id), ms);
    return () => clearTimeout(timer);
  }, [current, visible]);
  return current;
}
