// Tab indents in a code field. It moves on instead after Escape, and for someone who is only tabbing through the page.

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

export function indentOnTab(holder: HTMLElement, indent: (less: boolean) => void): void {
  let [movesOn, hasIndented] = [false, false];
  const isInField = (event: Event) => event.target instanceof HTMLTextAreaElement;
  holder.addEventListener("keydown", (event) => {
    if (!isInField(event) || event.isComposing || MODIFIERS.includes(event.key)) return;
    if (event.key !== "Tab") return void (movesOn = event.key === "Escape");
    if (movesOn || (event.repeat && !hasIndented) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    hasIndented = true;
    indent(event.shiftKey);
  });
  // A Tab that comes up here, and went down elsewhere, has brought the focus.
  holder.addEventListener("keyup", (event) => {
    if (event.key === "Tab") [movesOn, hasIndented] = [!hasIndented, false];
  });
  for (const name of ["pointerdown", "input"]) holder.addEventListener(name, () => movesOn = false);
  holder.addEventListener("focusout", () => movesOn = false);
}
