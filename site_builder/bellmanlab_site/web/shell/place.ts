// The reader's place in a page. It is a block of the text and not a distance, since what lies above can change height.

import { unfold } from "../page/folds.ts";
import { blockInView, blocks, layOutNear } from "./layout.ts";

export interface Place {
  /** A child of `main`, by its position, and how far its top is below the top of the screen. */
  block: number;
  offset: number;
  /** The ids of the folded parts that are open. */
  open: string[];
}

let holding: AbortController | undefined;

export function currentPlace(): Place {
  const all = blocks();
  const block = scrollY ? blockInView(all) : -1;
  const open = [...document.querySelectorAll("main details[id][open]")].map((each) => each.id);
  return { block, offset: all[block]?.getBoundingClientRect().top ?? 0, open };
}

export function returnTo({ block, offset, open }: Place): void {
  for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
  const element = blocks()[block];
  if (element) hold(element, () => scrollBy(0, element.getBoundingClientRect().top - offset));
  else holding?.abort(), layOutNear(blocks(), 0), scrollTo(0, 0);
}

/** Bring an element to the top of the screen, unfolding whatever hides it. */
export function bringIntoView(element: HTMLElement): void {
  unfold(element);
  hold(element, () => element.scrollIntoView());
  if (element.tabIndex < 0) element.tabIndex = -1; // So that the keyboard goes on from here.
  element.focus({ preventScroll: true });
}

/**
 * Scroll, and keep the element there while feedback and figures arrive above it, until the reader moves. Most browsers
 * do that themselves, once they are told not to follow what lies above. Safari needs the scroll repeated.
 */
function hold(element: Element, scroll: () => void): void {
  holding?.abort();
  const { signal } = holding = new AbortController();
  const release = () => holding!.abort();
  const top = () => element.getBoundingClientRect().top;
  const all = blocks();
  const place = Math.max(0, all.findIndex((block) => block.contains(element)));
  const above = all.slice(0, place);
  layOutNear(all, place);
  let [heldScroll, heldTop] = [0, 0];
  const again = () => (scroll(), [heldScroll, heldTop] = [scrollY, top()]);
  const hasMoved = () => Math.abs(scrollY - heldScroll) > 1 && Math.abs(top() - heldTop) > 1;
  const sizes = new ResizeObserver(() => Math.abs(top() - heldTop) > 1 && again());
  for (const block of above) block.style.overflowAnchor = "none";
  again();
  sizes.observe(document.body);
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    for (const block of above) block.style.overflowAnchor = "";
  });
  addEventListener("scroll", () => hasMoved() && release(), { signal, passive: true });
  for (const move of ["wheel", "pointerdown", "keydown", "input"]) {
    addEventListener(move, release, { signal, capture: true, passive: true });
  }
}
