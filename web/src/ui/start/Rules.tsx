import { Card } from "../../net/protocol";
import { t } from "../../text";
import { CardArt } from "../art/Card";

const topics: [string, string, (Card | undefined)[] | string][] = [
  [t.rules.aim, t.rules.aimText, [undefined, undefined]],
  [t.rules.deck, t.rules.deckText, [Card.BLUE_1, Card.YELLOW_13]],
  [t.rules.trick, t.rules.trickText, [Card.RED_4, Card.RED_11]],
  [t.rules.trump, t.rules.trumpText, [undefined, Card.GREEN_2]],
  [t.rules.special, t.rules.specialText, [Card.JESTER, Card.WIZARD]],
  [t.rules.score, t.rules.scoreText, "+20"],
];

export function Rules() {
  return (
    <ul class="rules">
      {topics.map(([title, text, picture]) => (
        <li key={title}>
          <div class="rule-picture" aria-hidden="true">
            {typeof picture === "string" ? picture : picture.map((card, index) => <CardArt key={index} card={card} />)}
          </div>
          <div>
            <h3>{title}</h3>
            <p>{text}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}
