import { useState } from "preact/hooks";
import { Card } from "../../net/protocol";
import { t } from "../../text";
import { CardArt } from "../art/Card";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { SeatNotice } from "../Notices";
import { Entrance } from "./Entrance";
import { Rules } from "./Rules";

const fan = [Card.JESTER, Card.GREEN_3, Card.BLUE_9, Card.YELLOW_13, Card.RED_7, Card.WIZARD];

export function Hero() {
  return (
    <header class="hero">
      <div class="fan">
        {fan.map((card, index) => (
          <div key={card} style={{ "--at": index - (fan.length - 1) / 2 }}>
            <CardArt card={card} />
          </div>
        ))}
      </div>
      <h1 translate={false}>Wizard</h1>
      <p>{t.start.tagline}</p>
    </header>
  );
}

/** Shown until the server says whether the player has a table. */
export function Splash() {
  return (
    <main class="start splash">
      <Hero />
    </main>
  );
}

export function Start() {
  const [showRules, setShowRules] = useState(false);
  return (
    <main class="start">
      <Hero />
      <div class="stack">
        <SeatNotice />
        <Entrance />
        <Button look="quiet" icon="book" onClick={() => setShowRules(true)}>
          {t.rules.title}
        </Button>
      </div>
      <footer>
        {t.start.credit} <a href="licences.txt">{t.start.licences}</a>
      </footer>
      {showRules && (
        <Dialog title={t.rules.title} onClose={() => setShowRules(false)}>
          <Rules />
        </Dialog>
      )}
    </main>
  );
}
