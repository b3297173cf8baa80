import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import { copyFrom } from "../browser";
import { type Link, linkUrl } from "../session/links";
import { sharedPage } from "../site";
import { t } from "../text";
import { Button } from "./Button";

const COPIED_MS = 2000;
const localHost = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** A link, to be copied, shared or scanned. `code` is shown large, to be read aloud. */
export function Share({ link, label, code }: { link: Link; label: string; code?: string }) {
  const url = linkUrl(sharedPage(), link);
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async () => field.current && setCopied(await copyFrom(field.current));

  return (
    <div class="share" data-to={link.to}>
      <QrCode text={url} />
      <div class="stack">
        {code && <TableCode code={code} />}
        <Button icon={copied ? "check" : "copy"} onClick={copy}>
          <span aria-live="polite">{copied ? t.copied : t.copy}</span>
        </Button>
        {"share" in navigator && (
          <Button icon="share" onClick={() => navigator.share({ url }).catch(() => {})}>
            {t.share}
          </Button>
        )}
      </div>
      <input ref={field} readOnly value={url} aria-label={label} onFocus={(event) => event.currentTarget.select()} />
      {localHost.test(new URL(url).hostname) && <small>{t.lobby.localOnly}</small>}
    </div>
  );
}

export function TableCode({ code }: { code: string }) {
  return (
    <strong class="code" translate={false}>
      <span>{code.slice(0, 3)}</span>
      <span>{code.slice(3)}</span>
    </strong>
  );
}

function QrCode({ text }: { text: string }) {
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
