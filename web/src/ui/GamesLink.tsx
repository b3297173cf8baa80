import { myGames } from "../results/kept";
import { fitting, packGames } from "../results/transfer";
import type { Fragment } from "../session/links";
import { t } from "../text";
import { Share } from "./Share";

/** A phone's camera still reads a QR code with this much more in it. */
const QR_CHARACTERS = 350;

/** A link that takes "My games" to another device, and with a token the player's seat too. */
export function GamesLink({ token, label }: { token?: string; label: string }) {
  const games = myGames.all();
  const inQr = fitting(games, QR_CHARACTERS);
  const linkWith = (some: typeof games): Fragment => {
    if (!token) return { to: "games", value: packGames(some) };
    return { to: "seat", value: some.length > 0 ? `${token}&games=${packGames(some)}` : token };
  };
  return (
    <>
      {token && games.length > 0 && <p>{t.results.carries(games.length)}</p>}
      <Share link={linkWith(games)} qrLink={linkWith(inQr)} label={label} />
      {inQr.length < games.length && <small>{t.results.qrHolds(inQr.length)}</small>}
    </>
  );
}
