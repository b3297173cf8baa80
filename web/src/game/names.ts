// Names, for places with little room.

const SHORT_LETTERS = 6;
const segmenter = "Segmenter" in Intl ? new Intl.Segmenter() : undefined;

/** Splits as a reader would, so that a flag or an accented letter stays whole. */
export function letters(text: string): string[] {
  return segmenter ? Array.from(segmenter.segment(text), ({ segment }) => segment) : [...text];
}

/** Each name in at most `most` letters, cut so that no two are the same. */
export function shortNames(names: string[], most = SHORT_LETTERS): string[] {
  const spelled = names.map(letters);
  const short = spelled.map((name) => {
    if (name.length <= most) return name.join("");
    const shared = Math.max(0, ...spelled.filter((other) => other !== name).map((other) => sharedStart(name, other)));
    if (shared < most - 1) return `${name.slice(0, most - 1).join("")}…`;
    const kept = most - 3;
    const from = Math.min(shared, name.length - kept);
    return `${name.slice(0, 2).join("")}…${name.slice(from, from + kept).join("")}`;
  });
  const isUnique = (name: string) => short.indexOf(name) === short.lastIndexOf(name);
  return short.map((name, seat) => (isUnique(name) ? name : `${spelled[seat]?.slice(0, 2).join("")} ${seat + 1}`));
}

/** The short name, if a narrow place that shows only a name's beginning would make this seat look like another. */
export function distinguishing(seats: { name: string }[], seat: number): string | undefined {
  const names = seats.map(({ name }) => name);
  const name = letters(names[seat] ?? "");
  const isAlike = (other: string, index: number) =>
    index !== seat && sharedStart(name, letters(other)) >= SHORT_LETTERS - 1;
  return name.length > SHORT_LETTERS && names.some(isAlike) ? shortNames(names)[seat] : undefined;
}

/** A name in a script that runs from right to left would otherwise turn its sentence around. */
export function isolated(name: string): string {
  return /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(name) ? `\u2068${name}\u2069` : name;
}

function sharedStart(a: string[], b: string[]): number {
  const differs = a.findIndex((letter, index) => letter !== b[index]);
  return differs < 0 ? a.length : differs;
}
