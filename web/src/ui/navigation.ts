// Which page about finished games lies over the player's own screen. Each is an entry of the browser's history.
import { showLink } from "../browser";
import { observable } from "../observable";
import { carriedGames, type Page, pageLink, parentOf, parsePage } from "../results/pages";
import { linkUrl } from "../session/links";
import { afterDialogs } from "./backButton";

/** Safari throws once a page has changed its address 100 times in 10 s, which a held arrow key would do. */
const ADDRESS_AFTER_MS = 300;

export const shownPage = observable(parsePage(location.hash));
/** The games that a link has brought, until the player takes or declines them. */
export const offeredGames = observable(carriedGames(location.hash));

let addressTimer: ReturnType<typeof setTimeout> | undefined;

/** How many entries of this page's own making lead to the present one. A link that was typed or tapped has none. */
export const historyDepth = (): number | undefined => history.state?.depth;

function showAddress(): void {
  const page = shownPage.get();
  if (page) showLink(pageLink(page));
}

/** Opens a page, or with none the player's own screen. Back undoes it. */
export function goTo(page: Page | undefined): void {
  afterDialogs(() => {
    const depth = historyDepth() ?? 0;
    showAddress();
    history.replaceState({ ...history.state, depth }, "");
    history.pushState({ depth: depth + 1 }, "", linkUrl(location.href, page && pageLink(page)));
    shownPage.set(page);
  });
}

/** Changes the page without a new entry, as a step of a replay does. */
export function changeTo(page: Page): void {
  shownPage.set(page);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(showAddress, ADDRESS_AFTER_MS);
}

export function goBack(from: Page): void {
  if (historyDepth()) {
    history.back();
    return;
  }
  const parent = parentOf(from);
  showLink(parent && pageLink(parent));
  shownPage.set(parent);
}

/** Follows a link, or a step through the history. */
export function arriveAt(fragment: string): void {
  shownPage.set(parsePage(fragment));
  offeredGames.set(carriedGames(fragment));
  showAddress();
}
