import { useEffect } from "preact/hooks";
import { usePageVisible } from "../hooks";

/** Keeps the screen on. Browsers offer that on HTTPS only, may refuse it, and end it whenever the page is hidden. */
export function useWakeLock(wanted: boolean): void {
  const visible = usePageVisible();
  useEffect(() => {
    if (!wanted || !visible || !("wakeLock" in navigator)) return undefined;
    const lock = navigator.wakeLock.request("screen").catch(() => undefined);
    return () => void lock.then((held) => held?.release());
  }, [wanted, visible]);
}
