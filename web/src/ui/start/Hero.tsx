import { Card } from "../../net/protocol";
import { t } from "../../text";
import { CardArt } from "../art/Card";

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
