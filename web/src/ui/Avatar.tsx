import { letters } from "../game/names";
import type { LobbySeat } from "../net/protocol";
import { Icon } from "./art/Icon";

/** A seat's mark, in the colour that it also has in the chart. */
export function Avatar({ seat, who, covered }: { seat: number; who: LobbySeat | undefined; covered?: boolean }) {
  return (
    <span class="avatar" data-colour={seat} data-away={who?.connected === false} aria-hidden="true" translate={false}>
      {who?.bot || covered ? <Icon name="bot" /> : letters(who?.name ?? "?")[0]?.toLocaleUpperCase()}
    </span>
  );
}
