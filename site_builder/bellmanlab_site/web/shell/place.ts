// The reader's place in a page. It is a block of the text and not a distance, since what lies above can change height.

import { unfold } from "../page/folds.ts";

export interface Place {
  /** A child of `main`, by its position, and how far its top is below the top of the screen. */
  block: number;
  offset: number;
  /** The ids of the folded parts that are open. */
  open: string[];
}

const blocks = () => [...document.querySelector("main")?.children ?? []];
let holding: AbortController | undefined;

export function currentPlace(): Place {
  const all = blocks();
  const block = scrollY ? all.findIndex((each) => each.getBoundingClientRect().bottom > innerHeight / 8) : -1;
  const open = [...document.querySelectorAll("main details[id][open]")].map((each) => each.id);
  return { block, offset: all[block]?.getBoundingClientRect().top ?? 0, open };
}

export function returnTo({ block, offset, open }: Place): void {
  for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
  const element = blocks()[block];
  if (element) hold(() => scrollBy(0, element.getBoundingClientRect().top - offset));
  else holding?.abort(), scrollTo(0, 0);
}

/** Bring an element to the top of the screen, unfolding whatever hides it. */
export function bringIntoView(element: HTMLElement): void {
  unfold(element);
  hold(() => element.scrollIntoView());
  if (element.tabIndex < 0) element.tabIndex = -1; // So that the keyboard goes on from here.
  element.focus({ preventScroll: true });
}

/** Scroll, and do so again before each paint in which feedback or a figure has arrived, until the reader moves. */
function hold(scroll: () => void): void {
  holding?.abort();
  const { signal } = holding = new AbortController();
  const release = () => holding!.abort();
  const { style } = document.documentElement;
  let held = 0;
  const again = () => (scroll(), held = scrollY);
  const sizes = new ResizeObserver(again);
  style.overflowAnchor = "none"; // The browser's own corrections would look like the reader's scrolling.
  again();
  sizes.observe(document.body);
  signal.addEventListener("abort", () => (sizes.disconnect(), style.overflowAnchor = ""));
  addEventListener("scroll", () => Math.abs(scrollY - held) > 1 && release(), { signal, passive: true });
  for (const move of ["wheel", "pointerdown", "keydown", "input"]) {
    addEventListener(move, release, { signal, capture: true, passive: true });
  }
}
