// Proofs and other folded text open for printing, and when a link leads to them.

/** Open the fold that an element is, and those that it lies in. */
export function unfold(element: Element | null): void {
  for (let fold = element?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
}

export function unfoldForPrinting(root: HTMLElement, signal: AbortSignal): void {
  let opened: HTMLDetailsElement[] = [];
  addEventListener("beforeprint", () => {
    // Only proofs and code: an author's own fold may hold an answer, and a student's page prints as a worksheet.
    opened = [...root.querySelectorAll<HTMLDetailsElement>("details:is(.proof, .cell-fold):not([open])")];
    opened.forEach((fold) => fold.open = true);
  }, { signal });
  addEventListener("afterprint", () => opened.forEach((fold) => fold.open = false), { signal });
}
