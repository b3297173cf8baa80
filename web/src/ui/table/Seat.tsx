import { distinguishing } from "../../game/names";
import { points, signedPoints } from "../../game/scores";
import { cardsHeld, hasBid, tricksTaken } from "../../game/view";
import { type GameState, Phase } from "../../net/protocol";
import { seatName, t } from "../../text";
import { Avatar } from "../Avatar";
import { CardArt } from "../art/Card";
import { Icon } from "../art/Icon";
import { useSession } from "../hooks";
import { Clock } from "./Clock";
import type { TableProps } from "./props";

export function Seat({ lobby, game, seat }: TableProps & { seat: number }) {
  const { state } = useSession();
  const who = lobby.seats[seat];
  const { score = 0, standIn, picked } = game.seats[seat] ?? {};
  const name = seatName(lobby.seats, seat);
  const inTurn = game.turn === seat;
  const absence = who?.abandoned
    ? [t.table.gone, t.table.botPlays]
    : [who?.connected === false && t.lobby.away, standIn && t.table.covered].filter(Boolean);
  // The last round's points stay until the first trick is taken, and so through two of the player's own turns.
  const gain = tricksTaken(game) === 0 ? state.rounds[game.round - 2]?.scores[seat] : undefined;

  return (
    <section class="seat" aria-label={name} aria-current={inTurn} data-seat={seat}>
      <div class="portrait">
        <Avatar seat={seat} who={who} covered={standIn} />
        {game.dealer === seat && (
          <span class="dealer" role="img" aria-label={t.table.dealer} title={t.table.dealer} translate={false}>
            {t.table.dealerMark}
          </span>
        )}
        {picked && (
          <span class="picked" role="img" aria-label={t.table.picked} title={t.table.picked}>
            <Icon name="check" />
          </span>
        )}
        {inTurn && <Clock game={game} limitSeconds={lobby.options?.turnSeconds ?? 0} />}
      </div>
      <bdi class="name" title={name} translate={false} data-short={distinguishing(lobby.seats, seat)}>
        {name}
      </bdi>
      <Tally game={game} seat={seat} />
      <span class="score">
        {points(score)}{" "}
        {gain === undefined ? (
          t.table.points
        ) : (
          <b
            class="gain"
            data-exact={gain > 0}
            role="img"
            aria-label={t.table.lastRound(signedPoints(gain))}
            title={t.table.lastRound(signedPoints(gain))}
          >
            {signedPoints(gain)}
          </b>
        )}
      </span>
      {absence.length > 0 && (
        <span class="absence">
          {absence.map((text) => (
            <span key={text}>{text} </span>
          ))}
        </span>
      )}
    </section>
  );
}

const MOST_BACKS = 8;

/** Another player's hand, from behind. */
export function Backs({ game, seat }: { game: GameState; seat: number }) {
  const count = Math.min(MOST_BACKS, cardsHeld(game, seat));
  return (
    <div class="backs">
      {Array.from({ length: count }, (_, index) => (
        <span key={index} style={{ "--at": index - (count - 1) / 2 }}>
          <CardArt />
        </span>
      ))}
    </div>
  );
}

/** The seat's tricks against its bid. */
function Tally({ game, seat }: { game: GameState; seat: number }) {
  const { bid, tricks = 0 } = game.seats[seat] ?? {};
  const inPlay = game.phase !== Phase.CHOOSING_TRUMP && game.phase !== Phase.BIDDING;
  if (bid === undefined && !inPlay) {
    const secret = hasBid(game, seat);
    return (
      <span class="tally" data-is="open" role="img" aria-label={secret ? t.table.secretBid : t.table.noBid}>
        {secret ? <Icon name="check" /> : "–"}
      </span>
    );
  }
  const standing = tricks === bid ? "met" : bid !== undefined && tricks > bid ? "over" : "under";
  const label = bid === undefined ? t.table.tricksOfSecret(tricks) : t.table.tricksOfBid(tricks, bid);
  return (
    <span class="tally" data-is={inPlay ? standing : "under"} role="img" aria-label={label} title={label}>
      {tricks}
      <i>/</i>
      {bid ?? "?"}
    </span>
  );
}
