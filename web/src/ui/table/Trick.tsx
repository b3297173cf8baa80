import { useLayoutEffect, useRef } from "preact/hooks";
import { shortNames } from "../../game/names";
import { isOnForehead } from "../../game/view";
import type { Card, GameState, Play } from "../../net/protocol";
import { CLOSING_MS } from "../../session/session";
import { seatName, t } from "../../text";
import { CardArt } from "../art/Card";
import { useMedia, useSession } from "../hooks";
import { Explain } from "./Explain";
import type { TableProps } from "./props";

const ARRIVE_MS = 300;
const SWEEP_MS = 380;
const LARGE_CARDS = "(min-width: 900px) and (min-height: 760px)";
const LETTERS_ON_A_LARGE_CARD = 10;

/**
 * Where a seat is, for the style sheet: `--slot` counts places from the middle of the far side, and `--side`
 * goes from -1 at the far left to 1 at the far right.
 */
export function placeOf(game: GameState, seat: number) {
  const count = game.seats.length;
  const clockwise = (seat - (game.you ?? 0) + count) % count;
  const slot = clockwise === 0 ? 0 : clockwise - count / 2;
  return { "--slot": slot, "--side": slot / Math.max(1, count / 2 - 1) };
}

type TrickProps = TableProps & { explain?(card: Card): void };

/** The cards on the cloth: the trick, or while they are on the foreheads the others' cards. */
export function Trick({ lobby, game, explain }: TrickProps) {
  const winner = game.trick.length === game.seats.length ? game.lastTrick?.winner : undefined;
  const names = shortNames(
    lobby.seats.map(({ name }) => name),
    useMedia(LARGE_CARDS) ? LETTERS_ON_A_LARGE_CARD : undefined,
  );
  const foreheads = isOnForehead(game);
  const plays = foreheads ? game.seats.flatMap(({ hand }, seat) => hand.map((card) => ({ seat, card }))) : game.trick;
  return (
    <ol class={foreheads ? "trick foreheads" : "trick"} aria-label={foreheads ? t.table.foreheads : t.table.trick}>
      {plays.map((play) => (
        <PlayedCard
          key={`${play.seat} ${play.card}`}
          lobby={lobby}
          game={game}
          play={play}
          winner={winner}
          explain={explain}
          tag={names[play.seat]}
        />
      ))}
    </ol>
  );
}

export function LeadMark() {
  return (
    <span class="lead" role="img" aria-label={t.table.led} translate={false}>
      {t.table.ledMark}
    </span>
  );
}

interface PlayedCardProps extends TrickProps {
  play: Pick<Play, "seat" | "card"> & Partial<Play>;
  winner: number | undefined;
  /** The player's name, short enough for the card. */
  tag: string | undefined;
}

function PlayedCard({ lobby, game, play, winner, tag, explain }: PlayedCardProps) {
  const element = useRef<HTMLLIElement>(null);
  const seatSelector = (seat: number) => `.seat[data-seat="${seat}"] .avatar`;
  const from = play.seat === game.you ? ".hand" : seatSelector(play.seat);
  useLayoutEffect(() => fly(element.current, from, { duration: ARRIVE_MS, direction: "reverse" }), [from]);
  // In a replay a full trick lies there until the next step.
  const swept = useSession().state.closing !== undefined;
  useLayoutEffect(() => {
    if (winner === undefined || !swept) return undefined;
    // The Bomb's trick goes to nobody, and vanishes in the middle.
    return fly(element.current, game.lastTrick?.void ? ".sigil" : seatSelector(winner), {
      duration: SWEEP_MS,
      delay: CLOSING_MS - SWEEP_MS,
      fill: "forwards",
    });
  }, [winner, swept]);
  return (
    <li
      ref={element}
      style={placeOf(game, play.seat)}
      data-near={play.seat === (game.you ?? 0)}
      data-wins={winner === undefined ? undefined : winner === play.seat && !game.lastTrick?.void}
    >
      <span class="unseen">{seatName(lobby.seats, play.seat)}</span>
      <CardArt card={play.card} as={play.as} named />
      <Explain card={play.card} explain={explain} />
      {play === game.trick[0] && <LeadMark />}
      <bdi class="tag" data-colour={play.seat} aria-hidden="true" translate={false}>
        {tag}
      </bdi>
    </li>
  );
}

/** Moves a card from its place to another element's, and returns what undoes that. */
function fly(card: HTMLElement | null, to: string, timing: KeyframeAnimationOptions): (() => void) | undefined {
  const end = document.querySelector(to)?.getBoundingClientRect();
  const felt = card?.offsetParent?.getBoundingClientRect();
  if (!card || !end || !felt || matchMedia("(prefers-reduced-motion: reduce)").matches) return undefined;
  // Offsets give the card's place at rest, also while it is still arriving.
  const x = end.x + end.width / 2 - (felt.x + card.offsetLeft + card.offsetWidth / 2);
  const y = end.y + end.height / 2 - (felt.y + card.offsetTop + card.offsetHeight / 2);
  const flight = card.animate(
    [
      { opacity: 1, offset: 0.7 },
      { opacity: 0, transform: `translate(${x}px, ${y}px) scale(0.4)` },
    ],
    { easing: "ease-in", ...timing },
  );
  return () => flight.cancel();
}
