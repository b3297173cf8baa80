// What the faces of all cards share. A face is drawn on a grid of 100 by 140.
import type { ComponentChildren } from "preact";

export const IVORY = "#fffaee";
export const GOLD = "#f5c95c";

/** A four-pointed star. */
export const spark = (x: number, y: number, r: number) =>
  `M${x} ${y - r}q0 ${r} ${r} ${r}q${-r} 0 ${-r} ${r}q0 ${-r} ${-r} ${-r}q${r} 0 ${r} ${-r}z`;
export const around = (count: number) => Array.from({ length: count }, (_, index) => (index * 360) / count);

export type Sky = [top: string, bottom: string];

/**
 * A browser that darkens pages by force turns the light colours of a gradient dark, and dark ink then cannot be read.
 * It leaves plain fills alone. So the top of the sky is a plain fill, and only the colour below is faded in.
 */
export function Face({ name, sky, children }: { name: string; sky: Sky; children: ComponentChildren }) {
  return (
    <g id={`face-${name}`}>
      <linearGradient id={`sky-${name}`} x2="0" y2="1">
        <stop offset="0.15" stop-color={sky[1]} stop-opacity="0" />
        <stop offset="0.9" stop-color={sky[1]} />
      </linearGradient>
      <rect width="100" height="140" rx="9" fill={IVORY} />
      <g clip-path="url(#window)">
        <rect width="100" height="140" fill={sky[0]} />
        <rect width="100" height="140" fill={`url(#sky-${name})`} />
        {children}
      </g>
    </g>
  );
}
