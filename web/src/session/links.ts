// What follows the # in a link. It never reaches a server's or a proxy's log, and works under any base path.

/** `join` and `watch` name a lobby's code; `seat` carries a token. */
export interface Link {
  to: "join" | "watch" | "seat";
  value: string;
}

/** Any link's fragment: one to a table, or to a page about finished games. */
export interface Fragment {
  to: string;
  value?: string;
}

export function parseLink(fragment: string): Link | undefined {
  // Chat programs leave a sentence's last full stop or bracket on a link.
  const [, to, value] = /^#(join|watch|seat)=([\w.~-]{0,511}[\w-])/.exec(fragment) ?? [];
  if (!value) return undefined;
  return { to: to as Link["to"], value: to === "seat" ? value : value.replaceAll("-", "").toUpperCase() };
}

export function linkUrl(page: string, link?: Fragment): string {
  const base = page.replace(/[?#].*/, "");
  if (!link) return base;
  return link.value === undefined ? `${base}#${link.to}` : `${base}#${link.to}=${link.value}`;
}
