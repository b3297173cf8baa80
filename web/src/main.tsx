import { render } from "preact";
import { onTokenForgotten, platform, showLink } from "./browser";
import { cueMyTurns } from "./cue";
import { type Link, parseLink } from "./session/links";
import { Session } from "./session/session";
import type { State } from "./session/state";
import "./styles/index.css";
import { language } from "./text";
import { App } from "./ui/App";
import { surviveTranslation } from "./ui/translation";

/** The link that leads back to where the player is. It is never a personal link, which is a secret. */
function currentLink({ invite, lobby }: State): Link | undefined {
  if (invite) return { to: "join", value: invite.code };
  return lobby && { to: lobby.you === undefined ? "watch" : "join", value: lobby.code };
}

const session = new Session(platform);
session.open(parseLink(location.hash));
session.subscribe(() => session.state.synced && showLink(currentLink(session.state)));
cueMyTurns(session);

onTokenForgotten((token) => token === session.token && session.forgetSeat());
addEventListener("hashchange", ({ newURL }) => {
  // By now a message from the server may have put the old link back in the address bar.
  const link = parseLink(new URL(newURL).hash);
  if (link) session.open(link);
});
for (const change of ["online", "offline", "pageshow"]) addEventListener(change, () => session.check());
document.addEventListener("visibilitychange", () => document.hidden || session.check());
// A key that is held down would select a card and play it, and then the next.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

document.documentElement.lang = language;
surviveTranslation();
render(<App session={session} />, document.getElementById("app") as HTMLElement);
