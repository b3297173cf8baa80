import { useMemo, useState } from "preact/hooks";
import { points } from "../../game/scores";
import { gamesVersion, myGames } from "../../results/kept";
import { MAX_GAMES, type MyGame } from "../../results/myGames";
import { t } from "../../text";
import { pageText } from "../../text/pages";
import { Icon } from "../art/Icon";
import { Button } from "../Button";
import { Confirm } from "../Confirm";
import { Dialog } from "../Dialog";
import { GamesLink } from "../GamesLink";
import { useObserved } from "../hooks";
import { goTo } from "../navigation";
import { Bar, When } from "./Frame";
import { Statistics } from "./Statistics";

const GAMES_AT_ONCE = 20;
const text = pageText.games;

export function GamesPage() {
  const games = useMemo(() => myGames.all(), [useObserved(gamesVersion)]);
  const [shown, setShown] = useState<"move" | "clear">();
  const [listed, setListed] = useState(GAMES_AT_ONCE);
  const close = () => setShown(undefined);
  const clear = () => {
    myGames.clear(Date.now() / 1000);
    close();
  };
  return (
    <main class="page narrow">
      <Bar page={{ is: "games" }} title={t.results.myGames} />
      {games.length === 0 ? (
        <p class="panel centred">{text.empty}</p>
      ) : (
        <>
          <Statistics games={games} />
          <section class="panel stack">
            <h2>{text.list}</h2>
            <ol class="items" aria-label={text.list}>
              {games.slice(0, listed).map((game) => (
                <Row key={game.id} game={game} />
              ))}
            </ol>
            {games.length > listed && <Button onClick={() => setListed(listed + GAMES_AT_ONCE)}>{text.more}</Button>}
          </section>
          <div class="row">
            <Button icon="phone" onClick={() => setShown("move")}>
              {text.move}
            </Button>
            <Button icon="close" onClick={() => setShown("clear")}>
              {text.clear}
            </Button>
          </div>
        </>
      )}
      <small class="centred">{text.kept(MAX_GAMES)}</small>
      {shown === "move" && (
        <Dialog title={text.move} onClose={close}>
          <p>{text.moveDetail}</p>
          <GamesLink label={text.moveLink} />
        </Dialog>
      )}
      {shown === "clear" && (
        <Dialog title={text.clear} onClose={close}>
          <Confirm yes={text.clear} onYes={clear} onNo={close}>
            {text.clearDetail}
          </Confirm>
        </Dialog>
      )}
    </main>
  );
}

function Row({ game: { id, at, names, scores, seat, place, exact, rounds } }: { game: MyGame }) {
  return (
    <li class="played">
      <Button look="item" onClick={() => goTo({ is: "result", id })}>
        <span class="medal" data-place={place} role="img" aria-label={text.place(place, names.length)}>
          {place}
        </span>
        <span class="who">
          <bdi translate={false}>{names.filter((_, other) => other !== seat).join(", ")}</bdi>
          <small>
            <When at={at} />
          </small>
          <small>{t.end.exact(exact, rounds)}</small>
        </span>
        <strong>
          {points(scores[seat] ?? 0)} <span class="unseen">{t.results.points}</span>
        </strong>
        <Icon name="next" />
      </Button>
    </li>
  );
}
