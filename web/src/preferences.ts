// What a player has chosen for this browser. Where storage is blocked, a choice lasts as long as the page.
import { type Remembered, recall, remember } from "./browser";

export interface Preference<T> {
  get(): T;
  set(value: T): void;
  subscribe(changed: () => void): () => void;
}

function preference<T>(key: Remembered, read: (text?: string) => T, write: (value: T) => string): Preference<T> {
  let value = read(recall(key));
  const subscribers = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      remember(key, write(next));
      for (const changed of subscribers) changed();
    },
    subscribe(changed) {
      subscribers.add(changed);
      return () => subscribers.delete(changed);
    },
  };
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
