import type { Verdict } from "../../results/review";
import { reviewText } from "../../text/review";

/** Colour alone would not tell the verdicts apart. */
const signs: Record<Verdict, string> = { forced: "–", good: "✓", inaccuracy: "?!", mistake: "?" };

export function Sign({ verdict }: { verdict: Verdict }) {
  return (
    <span class="sign" data-verdict={verdict} aria-hidden="true" translate={false}>
      {signs[verdict]}
    </span>
  );
}

export function Mark({ verdict, label = reviewText.verdicts[verdict] }: { verdict: Verdict; label?: string }) {
  return (
    <b class="mark" data-verdict={verdict}>
      <Sign verdict={verdict} /> {label}
    </b>
  );
}
