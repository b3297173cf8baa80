// What people type or paste, without what they cannot see.
import { parseLink } from "./links";

/** Direction marks, the zero-width space and the byte-order mark come along with pasted text. */
const PASTED_MARKS = /[\p{Bidi_Control}\u200b\ufeff]/gu;

export const typedName = (text: string): string =>
  text
    .replace(PASTED_MARKS, "")
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .trim();

export const typedPassword = (text: string): string => text.replace(PASTED_MARKS, "").trim();

/** Takes a code as it was typed, or out of a pasted invite link. */
export function typedCode(text: string): string {
  const link = parseLink(text.slice(Math.max(0, text.indexOf("#"))));
  if (link && link.to !== "seat") return link.value;
  return text
    .normalize("NFKC")
    .replace(/[\s\p{Dash}\p{Cf}]/gu, "")
    .toUpperCase();
}
