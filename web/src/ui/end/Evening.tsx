import { points } from "../../game/scores";
import type { LobbyState } from "../../net/protocol";
import { t } from "../../text";
import { Icon } from "../art/Icon";
import { Button } from "../Button";
import { goTo } from "../navigation";
import { verdict } from "./Outcome";

/** The standings at this table, and its latest games. */
export function Evening({ lobby: { games, standings } }: { lobby: LobbyState }) {
  if (games.length === 0) return null;
  return (
    <section class="panel stack evening">
      <h2>{t.results.evening}</h2>
      <table>
        <thead>
          <tr>
            {(["player", "games", "wins", "points"] as const).map((column) => (
              <th key={column} scope="col">
                {t.results[column]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {standings.map((standing) => (
            <tr key={standing.seatId}>
              <th scope="row">
                <bdi translate={false}>{standing.name}</bdi>
              </th>
              <td>{standing.games}</td>
              <td>{standing.wins}</td>
              <td>{points(standing.points)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ol class="items" aria-label={t.results.games} reversed>
        {[...games].reverse().map(({ result: id, seats }, index) => (
          <li key={id}>
            <Button look="item" icon="crown" onClick={() => goTo({ is: "result", id })}>
              <span class="who">
                <bdi>
                  {verdict(
                    seats.map(({ name }) => name),
                    seats.map(({ place }) => place),
                  )}
                </bdi>
                <small>
                  {index === 0 && `${t.results.latest} · `}
                  {t.results.withPoints(points(Math.max(...seats.map(({ score }) => score))))}
                </small>
              </span>
              <Icon name="next" />
            </Button>
          </li>
        ))}
      </ol>
    </section>
  );
}
