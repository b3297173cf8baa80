/** A value outside the session that the screens follow. */
export interface Observable<T> {
  get(): T;
  set(value: T): void;
  subscribe(changed: () => void): () => void;
}

export function observable<T>(first: T): Observable<T> {
  let value = first;
  const subscribers = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const changed of subscribers) changed();
    },
    subscribe(changed) {
      subscribers.add(changed);
      return () => subscribers.delete(changed);
    },
  };
}
