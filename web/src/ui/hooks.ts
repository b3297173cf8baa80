import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Observable } from "../observable";
import type { Session } from "../session/session";
import type { State } from "../session/state";

export const SessionContext = createContext<{ session: Session; state: State } | undefined>(undefined);

export function useSession(): { session: Session; state: State } {
  const current = useContext(SessionContext);
  if (!current) throw new Error("useSession is called outside App");
  return current;
}

/** Renders again every second. */
export function useEverySecond(): void {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, []);
}

export function useObserved<T>(source: Observable<T>): T {
  const [value, setValue] = useState(source.get);
  useLayoutEffect(() => {
    setValue(source.get());
    return source.subscribe(() => setValue(source.get()));
  }, [source]);
  return value;
}

export function usePageVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useLayoutEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

export function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useLayoutEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => {
      media.onchange = null;
    };
  }, [query]);
  return matches;
}

/**
 * Gives a keyboard's player the focus on what `selector` finds, once the focused element has gone. It never
 * takes the focus from anything, and leaves a pointer's player alone, to whom a focus ring looks like a selection.
 */
export function useFocusRescue(selector: string): void {
  useLayoutEffect(() => {
    if (!usesKeyboard || document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  });
}

let usesKeyboard = false;
for (const input of ["keydown", "pointerdown"]) {
  addEventListener(input, () => {
    usesKeyboard = input === "keydown";
  });
}
