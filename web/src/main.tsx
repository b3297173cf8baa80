import { render } from "preact";
import { onTokenForgotten, platform, showLink } from "./browser";
import { cueMyTurns } from "./cue";
import { type Link, parseLink } from "./session/links";
import { Session } from "./session/session";
import type { State } from "./session/state";
import "./styles/index.css";
import { collector } from "./results/kept";
import { language } from "./text";
import { App } from "./ui/App";
import { arriveAt, historyDepth, shownPage } from "./ui/navigation";
import { surviveTranslation } from "./ui/translation";

/** The link that leads back to where the player is. It is never a personal link, which is a secret. */
function currentLink({ invite, lobby }: State): Link | undefined {
  if (invite) return { to: "join", value: invite.code };
  return lobby && { to: lobby.you === undefined ? "watch" : "join", value: lobby.code };
}

const session = new Session(platform);
let opened = false;

function open(link?: Link): void {
  opened = true;
  session.open(link);
}

function showTableLink(): void {
  if (session.state.synced && !shownPage.get()) showLink(currentLink(session.state));
}

// A shared result opens no socket, which would take the seat from the tab in which its reader is playing.
if (!shownPage.get() || historyDepth()) open(parseLink(location.hash));
arriveAt(location.hash);
shownPage.subscribe(() => (opened || shownPage.get() ? showTableLink() : open()));
session.subscribe(showTableLink);
session.subscribe(() => collector.follow(session.state));
cueMyTurns(session);

onTokenForgotten((token) => token === session.token && session.forgetSeat());
addEventListener("hashchange", ({ newURL }) => {
  // By now a message from the server may have put the old link back in the address bar.
  const { hash } = new URL(newURL);
  // Back from a page leads to the table as it is now, and does not follow that entry's old link again.
  const link = historyDepth() === undefined ? parseLink(hash) : undefined;
  if (link) open(link);
  arriveAt(hash);
});
for (const change of ["online", "offline", "pageshow"]) addEventListener(change, () => session.check());
document.addEventListener("visibilitychange", () => document.hidden || session.check());
// A key that is held down would select a card and play it, and then the next.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

document.documentElement.lang = language;
surviveTranslation();
render(<App session={session} />, document.getElementById("app") as HTMLElement);
