import { fractionalRank, isTrump, sortHand } from "../../game/cards";
import { isOnForehead, justReceived } from "../../game/view";
import { Phase } from "../../net/protocol";
import { cardName, t } from "../../text";
import { CardArt } from "../art/Card";
import { Icon } from "../art/Icon";
import { useMedia } from "../hooks";
import { ChoiceGroup, type ChoicesProps, type Item } from "./Choices";
import { whyIdle } from "./selection";

/** Wherever wide.css does not apply. */
const NARROW = "(max-width: 519px), (max-width: 899px) and (min-height: 560px)";
/** More would leave too little of each card to tap. */
const MOST_IN_A_NARROW_ROW = 10;

export function Hand({ game, selection }: ChoicesProps) {
  const cards = sortHand(game.hand);
  const twoRows = useMedia(NARROW) && cards.length > MOST_IN_A_NARROW_ROW;
  const perRow = Math.max(1, twoRows ? Math.ceil(cards.length / 2) : cards.length);
  if (isOnForehead(game)) {
    return (
      <div class="hand" role="img" aria-label={t.table.onForehead}>
        <CardArt />
      </div>
    );
  }

  const passing = game.phase === Phase.PASSING;
  const way = passing ? "goes" : "came";
  const movedCard = passing ? game.passed : justReceived(game);
  const movedKey = cards.find(({ card }) => card === movedCard)?.key;
  const items = cards.map(({ card, key }, index): Item => {
    const row = Math.floor(index / perRow);
    const inRow = Math.min(perRow, cards.length - row * perRow);
    const trump = isTrump(card, game.trump);
    return {
      key,
      move: passing ? { pass: card } : { card },
      label: [cardName(card), fractionalRank(card), trump && t.table.trump, key === movedKey && t.table[way]]
        .filter(Boolean)
        .join(", "),
      content: (
        <>
          <CardArt card={card} />
          {key === movedKey && (
            <span class="moved">
              <Icon name={way} />
            </span>
          )}
        </>
      ),
      class: trump ? "is-trump" : undefined,
      style: { "--row": row, "--at": (index % perRow) - (inRow - 1) / 2, "--nth": index },
    };
  });
  return (
    <ChoiceGroup
      game={game}
      selection={selection}
      class="hand"
      label={t.table.hand}
      items={items}
      perRow={perRow}
      idle={whyIdle(game) !== undefined}
    />
  );
}
