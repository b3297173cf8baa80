// The parts of the browser that may be missing or forbidden, on plain HTTP or with storage blocked.
import type { Network } from "./net/connection";
import type { GameKey, GameStorage } from "./results/myGames";
import { type Fragment, linkUrl } from "./session/links";
import type { Platform } from "./session/session";

export type Remembered = "token" | "name" | "muted" | "forced" | "mutedSeats" | GameKey;

// Two servers under different base paths share one origin, and so one storage.
const storageKey = (what: Remembered | "") => `wizard:${new URL(".", location.href).pathname}:${what}`;

export function recall(what: Remembered): string | undefined {
  try {
    return localStorage.getItem(storageKey(what)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(what: Remembered, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(storageKey(what));
    else localStorage.setItem(storageKey(what), value);
  } catch {
    // Storage is blocked or full, so the value lasts as long as the page.
  }
}

function rememberedKeys(): string[] {
  const prefix = storageKey("");
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  } catch {
    return [];
  }
}

export const storage: GameStorage = { keys: rememberedKeys, recall, remember };

/** Tells when another tab of this browser has forgotten a token. */
export function onTokenForgotten(listener: (token: string) => void): void {
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key === storageKey("token") && oldValue !== null && newValue === null) listener(oldValue);
  });
}

let reloading = false;

/** Puts a link in the address bar, where a reload finds it. */
export function showLink(link?: Fragment): void {
  const url = linkUrl(location.href, link);
  if (url !== location.href && !reloading) history.replaceState(history.state, "", url);
}

/** Copies a field's text. The clipboard API exists on HTTPS only, and the old command works anywhere. */
export async function copyFrom(field: HTMLInputElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.select();
    return document.execCommand("copy");
  }
}

function openSocket(subprotocols: string[], route: number): WebSocket {
  const url = new URL(`ws?route=${route}`, location.href);
  const socket = new WebSocket(url.href.replace(/^http/, "ws"), subprotocols);
  socket.binaryType = "arraybuffer";
  return socket;
}

const PROBE_WITHIN_MS = 10_000;

/** A proxy answers for a server that is down, with a status from 500 up. */
async function probe(): Promise<boolean> {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), PROBE_WITHIN_MS);
  try {
    return (await fetch(".", { method: "HEAD", cache: "no-store", signal: timeout.signal })).status < 500;
  } catch {
    return false;
  }
}

// randomUUID exists on HTTPS only.
const device = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
const network: Network = { device, openSocket, probe };

function upgradeTo(version: string, seatToken?: string): void {
  const build = document.querySelector<HTMLMetaElement>("meta[name=build]")?.content ?? "";
  // One reload for each version: a cache in between that keeps the old page must not cause a loop.
  if (import.meta.env.DEV || version.includes(build) || history.state?.reloadedFor === version) return;
  history.replaceState({ reloadedFor: version }, "");
  if (seatToken && recall("token") !== seatToken) showLink({ to: "seat", value: seatToken });
  reloading = true;
  location.reload();
}

/**
 * Reloads the page if the server no longer has its script, and so has been upgraded. A page without a socket has
 * no other way to learn that. Resolves to whether it is reloading.
 */
export async function reloadIfUpgraded(): Promise<boolean> {
  const script = document.querySelector<HTMLScriptElement>("script[src]")?.src;
  if (reloading || !script || history.state?.reloadedFrom === script) return reloading;
  const answer = await fetch(script, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (answer?.status !== 404) return false;
  history.replaceState({ ...history.state, reloadedFrom: script }, "");
  location.reload();
  return true;
}

export const platform: Platform = {
  network,
  loadToken: () => recall("token"),
  saveToken: (token) => remember("token", token),
  upgradeTo,
};
