// Laying out a whole lesson takes as long as a third of Python's start. So the blocks round the reader come first, and
// the others follow in slices that are too short to be felt. One that nears the screen before its turn is shown anyway.

const NEAR = 8; // blocks on each side
const SLICE = 12;

const classes = document.documentElement.classList;
let current: AbortController | undefined;

export const blocks = () => [...document.querySelectorAll<HTMLElement>("main > *")];

/** The place of the first block that reaches well into the screen. */
export const blockInView = (all: HTMLElement[]) =>
  all.findIndex((each) => each.getBoundingClientRect().bottom > innerHeight / 8);

export function layOutNear(all: HTMLElement[], place: number): void {
  for (const block of all.slice(Math.max(0, place - NEAR), place + NEAR)) block.toggleAttribute("data-laid", true);
}

/** Call before a page is first laid out. `atTheTop` says that the reader may start at its beginning. */
export function putOffLayout(atTheTop: boolean): void {
  current?.abort();
  current = new AbortController();
  classes.add("unlaid");
  classes.toggle("at-the-top", atTheTop);
}

/** Lay out the rest when it is `due`, or as soon as the reader moves. */
export function resumeLayout(due: Promise<unknown> = Promise.resolve()): void {
  if (!current) return;
  const { signal } = current;
  let begun = false;
  const begin = () => begun ||= (setTimeout(() => slice(signal)), true);
  const hasLeft = (all: HTMLElement[]) => !all[blockInView(all)]?.hasAttribute("data-laid");
  const listening = { signal, capture: true, passive: true };
  due.then(begin);
  for (const move of ["wheel", "pointerdown", "keydown"]) addEventListener(move, begin, listening);
  addEventListener("scroll", () => !begun && hasLeft(blocks()) && begin(), listening);
}

function slice(signal: AbortSignal): void {
  if (signal.aborted) return;
  const all = blocks();
  const place = Math.max(0, blockInView(all));
  const waiting = [...all.keys()].filter((index) => !all[index].hasAttribute("data-laid"));
  if (!waiting.length) {
    classes.remove("unlaid");
    dispatchEvent(new Event("laid-out"));
    return current!.abort();
  }
  const top = all[place].getBoundingClientRect().top;
  waiting.sort((one, other) => Math.abs(one - place) - Math.abs(other - place));
  for (const index of waiting.slice(0, SLICE)) all[index].toggleAttribute("data-laid", true);
  // Not every browser keeps the reader's place when something above the screen grows.
  const moved = all[place].getBoundingClientRect().top - top;
  if (scrollY && Math.abs(moved) > 1) scrollBy(0, moved);
  setTimeout(() => slice(signal), 20);
}
