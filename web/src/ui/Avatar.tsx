import type { LobbySeat } from "../net/protocol";
import { Icon } from "./art/Icon";

/** A seat's mark, in the colour that it also has in the chart. */
export function Avatar({ seat, who, covered }: { seat: number; who: LobbySeat | undefined; covered?: boolean }) {
  return (
    <span class="avatar" data-colour={seat} data-away={who?.connected === false} aria-hidden="true">
      {who?.bot || covered ? <Icon name="bot" /> : initial(who?.name ?? "?")}
    </span>
  );
}

const characters = "Segmenter" in Intl ? new Intl.Segmenter() : undefined;

function initial(name: string): string {
  const first = characters?.segment(name).containing(0)?.segment ?? [...name][0] ?? "";
  return first.toLocaleUpperCase();
}
