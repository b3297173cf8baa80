import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { t } from "../text";

export function QrCode({ text }: { text: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { border: 3 });
    const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, path: squares.join("") };
  }, [text]);
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t.lobby.qr} shape-rendering="crispEdges">
      <path d={path} />
    </svg>
  );
}
