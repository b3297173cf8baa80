import { useLayoutEffect, useMemo } from "preact/hooks";
import { myGames } from "../../results/kept";
import { unpackGames } from "../../results/transfer";
import { t } from "../../text";
import { pageText } from "../../text/pages";
import { Button } from "../Button";
import { Dialog } from "../Dialog";
import { Note } from "../Note";
import { offeredGames } from "../navigation";

const text = pageText.games;

/** Asks before a link's games are added, since the link may be somebody else's, or the device a borrowed one. */
export function GamesOffer({ packed }: { packed: string }) {
  const { games, room, whole } = useMemo(() => {
    const { games, whole } = unpackGames(packed);
    return { ...myGames.newAmong(games), whole };
  }, [packed]);
  const close = () => offeredGames.set(undefined);
  const add = () => {
    myGames.merge(games);
    close();
  };
  const isNothingToSay = whole && games.length === 0;
  useLayoutEffect(() => {
    if (isNothingToSay) close();
  }, [isNothingToSay]);
  if (isNothingToSay) return null;
  return (
    <Dialog title={t.results.myGames} onClose={close}>
      {!whole && <Note>{text.cut}</Note>}
      {games.length > 0 && (
        <>
          <p>
            {text.offer(games.length)} {games.length > room && text.noRoom(room)}
          </p>
          <div class="row">
            <Button onClick={close}>{t.cancel}</Button>
            <Button look="primary" off={room <= 0} onClick={add}>
              {text.add}
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
