import { specialName } from "../../game/cards";
import type { Card } from "../../net/protocol";
import { cardName, t } from "../../text";

/** Lies over a special card on the cloth, so that a tap on it tells its rule. */
export function Explain({ card, explain }: { card: Card; explain: ((card: Card) => void) | undefined }) {
  if (!explain || !specialName(card)) return null;
  return (
    <button
      type="button"
      class="explain"
      aria-label={t.special.explain(cardName(card))}
      onClick={() => explain(card)}
    />
  );
}
