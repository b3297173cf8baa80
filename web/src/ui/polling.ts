import { useLayoutEffect } from "preact/hooks";

/** Calls `poll` now, and again `everyMs` after each answer, while `active` holds and the page can be seen. */
export function usePolling(poll: () => Promise<unknown>, everyMs: number, active: boolean): void {
  // `poll` is a new function with each render, and must not restart the polling.
  useLayoutEffect(() => {
    if (!active) return undefined;
    let state: "idle" | "asking" | "stopped" = "idle";
    let timer: ReturnType<typeof setTimeout> | undefined;
    const ask = async () => {
      clearTimeout(timer);
      if (document.hidden || state !== "idle") return;
      state = "asking";
      await poll();
      if (state !== "asking") return;
      state = "idle";
      timer = setTimeout(ask, everyMs);
    };
    void ask();
    document.addEventListener("visibilitychange", ask);
    return () => {
      state = "stopped";
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", ask);
    };
  }, [active, everyMs]);
}
