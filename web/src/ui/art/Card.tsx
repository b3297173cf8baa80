import { rankOf, type SuitName, suitOf } from "../../game/cards";
import { Card } from "../../net/protocol";
import { cardName, t } from "../../text";

/** A card, or its back. All that names it is at the top left, which shows in a fanned hand. */
export function CardArt({ card, named }: { card?: Card; named?: boolean }) {
  const suit = card ? suitOf(card) : undefined;
  const face = card ? (suit ?? (card === Card.WIZARD ? "wizard" : "jester")) : "back";
  const label = card && named ? cardName(card) : undefined;
  return (
    <svg class="card" data-face={face} viewBox="0 0 100 140" role="img" aria-label={label} aria-hidden={!label}>
      <use href={`#face-${face}`} />
      {card && (
        <text key={card} x="9" y="38">
          {suit ? rankOf(card) : (card === Card.WIZARD ? t.wizard : t.jester)[0]}
        </text>
      )}
      {suit && <use href={`#emblem-${suit}`} x="9" y="44" width="23" height="23" />}
    </svg>
  );
}

export function Emblem({ of }: { of: SuitName | "wizard" }) {
  return (
    <svg class="emblem" data-face={of} viewBox="0 0 100 100" aria-hidden="true">
      <use href={`#emblem-${of}`} />
    </svg>
  );
}
