// What a player has chosen for this browser. Where storage is blocked, a choice lasts as long as the page.
import { type Remembered, recall, remember } from "./browser";
import { type Observable, observable } from "./observable";

function preference<T>(key: Remembered, read: (text?: string) => T, write: (value: T) => string): Observable<T> {
  const chosen = observable(read(recall(key)));
  chosen.subscribe(() => remember(key, write(chosen.get())));
  return chosen;
}

const MAX_MUTED_SEATS = 50;

export const playForcedCards = preference(
  "forced",
  (text) => text === "yes",
  (on) => (on ? "yes" : "no"),
);

/** The seats whose chat is hidden, each as its `seatKey`. The oldest are forgotten. */
export const mutedSeats = preference(
  "mutedSeats",
  (text) => (text ? text.split(" ") : []),
  (keys) => keys.slice(-MAX_MUTED_SEATS).join(" "),
);

/** A seat's id is unique at its table only. */
export const seatKey = (code: string, seatId: string): string => `${code}:${seatId}`;
