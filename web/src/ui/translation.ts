// Keeps the page true while the browser translates it.
//
// A translator replaces each text node with nodes of its own. Preact would go on writing to the one that it made,
// which nobody sees any more. So no text is left as a bare node: it becomes the `textContent` of an element, and a
// change then replaces whatever that element holds. Text that does not change keeps its translation.
import { type ComponentChild, Fragment, h, options, type VNode } from "preact";

type Props = { children?: ComponentChild | ComponentChild[]; textContent?: string };

/** Preact sets attributes, not properties, in SVG. Translators leave its text alone. */
const SVG_WITH_TEXT = ["text", "tspan", "title"];

const isText = (child: ComponentChild) => typeof child === "string" || typeof child === "number";
const isEmpty = (child: ComponentChild) => child === undefined || child === null || typeof child === "boolean";

export function surviveTranslation(): void {
  const next = options.vnode;
  options.vnode = (vnode) => {
    anchorText(vnode as VNode<Props>);
    next?.(vnode);
  };
}

function anchorText({ type, props }: VNode<Props>): void {
  const isElement = typeof type === "string" && !SVG_WITH_TEXT.includes(type);
  if (!isElement && type !== Fragment) return;
  const children: ComponentChild[] = Array.isArray(props.children) ? props.children : [props.children];
  if (!children.some(isText)) return;
  if (isElement && children.every((child) => isText(child) || isEmpty(child))) {
    props.textContent = children.filter(isText).join("");
    props.children = undefined;
  } else {
    props.children = children.map(wrapped);
  }
}

/** Text beside elements gets an element that no style sheet knows. A space alone would become an item of a grid. */
function wrapped(child: ComponentChild): ComponentChild {
  return isText(child) && String(child).trim() ? h("text-run", { textContent: String(child) }) : child;
}
