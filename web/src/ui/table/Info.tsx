import { isTrump, suitName } from "../../game/cards";
import { bidTotal, hasBid } from "../../game/view";
import type { Card, GameState } from "../../net/protocol";
import { t, trumpName } from "../../text";
import { CardArt, Emblem } from "../art/Card";
import { Explain } from "./Explain";

export function TrumpCorner({ game, explain }: { game: GameState; explain?(card: Card): void }) {
  const suit = suitName(game.trump);
  return (
    <section class="corner trump" aria-label={t.table.trump}>
      <div class={game.turned && isTrump(game.turned, game.trump) ? "turned is-trump" : "turned"}>
        {game.turned !== undefined && (
          <>
            <CardArt />
            <CardArt card={game.turned} named />
            <Explain card={game.turned} explain={explain} />
          </>
        )}
      </div>
      <p>
        <small>{t.table.trump}</small>
        <strong>
          {suit && <Emblem of={suit} />}
          {trumpName(game.trump)}
        </strong>
      </p>
    </section>
  );
}

/** All bids against the tricks to be had. */
export function BidTotal({ game }: { game: GameState }) {
  const { total, complete } = bidTotal(game);
  const secret = game.seats.some(({ bid }, seat) => bid === undefined && hasBid(game, seat));
  const excess = total - game.cards;
  const verdict = excess === 0 ? t.table.even : excess > 0 ? t.table.over(excess) : t.table.under(-excess);
  return (
    <section class="corner total" aria-label={t.table.bids}>
      <p>
        <small>{t.table.bids}</small>
        <strong>{t.table.bidsOf(secret ? "?" : total, game.cards)}</strong>
        {(complete || secret) && <span>{secret ? t.table.secret : verdict}</span>}
      </p>
    </section>
  );
}
