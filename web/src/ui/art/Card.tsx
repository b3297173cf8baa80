import type { ComponentChild } from "preact";
import { fractionalRank, rankOf, type SuitName, specialName, suitName, suitOf } from "../../game/cards";
import { As, Card } from "../../net/protocol";
import { asName, cardName } from "../../text";

interface CardProps {
  card?: Card;
  /** What it has been played as. */
  as?: As;
  named?: boolean;
}

/** A card, or its back. All that names it is at the top left, which shows in a fanned hand. */
export function CardArt({ card, as, named }: CardProps) {
  const suit = card ? suitOf(card, as) : undefined;
  const face = card ? faceOf(card, as) : "back";
  const label = card && named ? cardName(card, as) : undefined;
  return (
    <svg class="card" data-face={face} viewBox="0 0 100 140" role="img" aria-label={label} aria-hidden={!label}>
      <use href={`#face-${face}`} />
      {card ? (
        <text key={card} x="9" y="38">
          {indexOf(card, as)}
        </text>
      ) : undefined}
      {suit && <use href={`#emblem-${suit}`} x="9" y="44" width="23" height="23" />}
    </svg>
  );
}

function faceOf(card: Card, as?: As): string {
  const name = suitOf(card) ?? specialName(card) ?? (card === Card.WIZARD ? "wizard" : "jester");
  return as ? `${name}-${emblemOf(as)}` : name;
}

/** What stands in the corner. The Werewolf has claw marks there, since its letter is the Wizard's. */
function indexOf(card: Card, as?: As): ComponentChild {
  if (suitOf(card)) return rankOf(card);
  const [whole, fraction] = fractionalRank(card) ?? "";
  if (whole) return [whole, <tspan key="fraction">{fraction}</tspan>];
  if (card === Card.SHAPESHIFTER) return as ? asName(as)[0] : "?";
  return card === Card.WEREWOLF ? undefined : cardName(card)[0];
}

type EmblemName = SuitName | "wizard" | "jester" | "none";

export const emblemOf = (as: As): EmblemName => suitName(as) ?? (as === As.WIZARD ? "wizard" : "jester");

export function Emblem({ of }: { of: EmblemName }) {
  return (
    <svg class="emblem" data-face={of} viewBox="0 0 100 100" aria-hidden="true">
      <use href={`#emblem-${of}`} />
    </svg>
  );
}
