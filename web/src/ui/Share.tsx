import { useEffect, useRef, useState } from "preact/hooks";
import { copyFrom } from "../browser";
import { type Fragment, linkUrl } from "../session/links";
import { sharedPage } from "../site";
import { t } from "../text";
import { Button } from "./Button";
import { lazy } from "./lazy";

const QrCode = lazy(async () => (await import("./QrCode")).QrCode);

const COPIED_MS = 2000;
const localHost = /^(localhost|127\.[\d.]+|\[::1\])$/;

interface ShareProps {
  link: Fragment;
  /** A shorter link for the QR code, which cannot hold any length. */
  qrLink?: Fragment;
  label: string;
  /** Shown large, to be read aloud. */
  code?: string;
}

/** A link, to be copied, shared or scanned. */
export function Share({ link, qrLink = link, label, code }: ShareProps) {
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
      <div class="qr-slot">
        <QrCode text={linkUrl(sharedPage(), qrLink)} />
      </div>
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
