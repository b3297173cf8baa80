import { SPECIAL_CARDS } from "../../game/cards";
import { RULES } from "../../game/options";
import { Card } from "../../net/protocol";
import { cardName, cardRule, t } from "../../text";
import { CardArt } from "../art/Card";

type Topic = [title: string, text: string, picture: (Card | undefined)[] | string];

const basics: Topic[] = [
  [t.rules.aim, t.rules.aimText, [undefined, undefined]],
  [t.rules.deck, t.rules.deckText, [Card.BLUE_1, Card.YELLOW_13]],
  [t.rules.trick, t.rules.trickText, [Card.RED_4, Card.RED_11]],
  [t.rules.trump, t.rules.trumpText, [undefined, Card.GREEN_2]],
  [t.rules.special, t.rules.specialText, [Card.JESTER, Card.WIZARD]],
  [t.rules.score, t.rules.scoreText, "+20"],
];

const specialCards = SPECIAL_CARDS.map((card): Topic => [cardName(card), cardRule(card), [card]]);

export function Rules() {
  return (
    <>
      <Topics topics={basics} />
      <h2>{t.special.title}</h2>
      <p>{t.special.intro}</p>
      <Topics topics={specialCards} />
      <p>{t.special.leading}</p>
      <p>{t.special.whenTurned}</p>
      <h2>{t.rules.variants}</h2>
      <ul class="rules">
        {RULES.filter((rule) => rule !== "firstGame").map((rule) => (
          <li key={rule} class="variant">
            <h3>{t.options[rule]}</h3>
            <p>{t.options[`${rule}Hint`]}</p>
          </li>
        ))}
      </ul>
    </>
  );
}

function Topics({ topics }: { topics: Topic[] }) {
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
