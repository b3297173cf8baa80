import { useState } from "preact/hooks";
import { hasLegalPage } from "../../site";
import { t } from "../../text";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { useSession } from "../hooks";
import { SeatAlert } from "../Note";
import { goTo } from "../navigation";
import { Entrance } from "./Entrance";
import { usePlayerName } from "./Form";
import { Hero } from "./Hero";
import { Invitation } from "./Invitation";
import { OpenTables } from "./OpenTables";
import { Rules } from "./Rules";

/** Shown until the server says whether the player has a table. */
export function Splash() {
  return (
    <main class="start splash">
      <Hero />
    </main>
  );
}

export function Start() {
  const { invite } = useSession().state;
  const name = usePlayerName();
  const [showRules, setShowRules] = useState(false);
  return (
    <main class="start">
      <Hero />
      <div class="stack">
        <SeatAlert />
        {invite ? <Invitation key={invite.code} invite={invite} name={name} /> : <Entrance name={name} />}
        {!invite && <OpenTables name={name} />}
        <div class="row">
          <Button look="quiet" icon="book" onClick={() => setShowRules(true)}>
            {t.rules.title}
          </Button>
          <Button look="quiet" icon="history" onClick={() => goTo({ is: "games" })}>
            {t.results.myGames}
          </Button>
        </div>
      </div>
      <footer>
        {t.start.credit} <a href="licences.txt">{t.start.licences}</a>
        {hasLegalPage() && (
          <>
            {" · "}
            <a href="legal">{t.start.legal}</a>
          </>
        )}
      </footer>
      {showRules && (
        <Dialog title={t.rules.title} onClose={() => setShowRules(false)}>
          <Rules />
        </Dialog>
      )}
    </main>
  );
}
