import { isTrump } from "../../game/cards";
import { shortNames } from "../../game/names";
import { tricksTaken } from "../../game/view";
import type { Trump } from "../../net/protocol";
import { seatName, t, trumpName } from "../../text";
import { About } from "../About";
import { CardArt } from "../art/Card";
import type { TableProps } from "./props";
import { LeadMark } from "./Trick";

const NAME_LETTERS = 9;

/** `trumps` has the trump of each round that this page has seen. */
export function LastTrick({ lobby, game, trumps }: TableProps & { trumps: Map<number, Trump | undefined> }) {
  const { lastTrick } = game;
  if (!lastTrick) return <p class="muted">{t.table.noLastTrick}</p>;
  const round = tricksTaken(game) > 0 ? game.round : game.round - 1;
  const trump = trumps.get(round);
  const names = shortNames(
    lobby.seats.map(({ name }) => name),
    NAME_LETTERS,
  );
  return (
    <>
      <p class="centred muted">
        {t.table.roundOf(round, game.rounds)} ·{" "}
        {trump === undefined ? t.table.trumpWasOther : `${t.table.trump}: ${trumpName(trump)}`}
      </p>
      <ol class="last-trick" style={{ "--per-row": lastTrick.cards.length === 4 ? 4 : 3 }}>
        {lastTrick.cards.map(({ seat, card, as }, index) => (
          <li
            key={seat}
            class={isTrump(card, trump, as) ? "is-trump" : undefined}
            data-wins={seat === lastTrick.winner && !lastTrick.void}
          >
            <CardArt card={card} as={as} named />
            {index === 0 && <LeadMark />}
            <bdi title={seatName(lobby.seats, seat)} translate={false}>
              {names[seat]}
            </bdi>
          </li>
        ))}
      </ol>
      <p class="centred">
        <About
          name={seatName(lobby.seats, lastTrick.winner)}
          says={lastTrick.void ? t.effects.bombed : t.table.takesTrick}
        />
      </p>
    </>
  );
}
