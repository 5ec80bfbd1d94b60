// What the Studio needs of each editor, and the plainest of them.

import { element } from "../page/dom.ts";
import { type Problem, t } from "../page/page.ts";
import type { Reading } from "./draft.ts";

// Laying out a longer text would freeze the page for seconds.
const MAX_EDITED_CHARACTERS = 300_000;
const RUN_PAUSE_MS = 2000;

export interface Editor {
  readonly panel: HTMLElement;
  /** Mark a problem's place, and say in words where it is. With `go`, also move the keyboard there. */
  point(problem: Problem, reading: Reading | undefined, go: boolean): string | undefined;
}

export class TextEditor implements Editor {
  readonly panel: HTMLElement;
  #field = element("textarea", { rows: 12, wrap: "off", spellcheck: "false", "aria-label": t("The model's text") });

  /** Typing is undone in runs, which a pause or a paste ends. */
  constructor(text: string, onEdit: (text: string, run: object) => void) {
    const isLong = text.length > MAX_EDITED_CHARACTERS;
    const words = t("This file is too long to edit here. Change it elsewhere and open it again.");
    this.panel = isLong ? element("p", { class: "quiet" }, words) : this.#field;
    this.#field.value = isLong ? "" : text;
    let [run, last] = [{}, 0];
    this.#field.addEventListener("blur", () => run = {});
    this.#field.addEventListener("input", (event) => {
      if (event.timeStamp - last > RUN_PAUSE_MS || (event as InputEvent).inputType === "insertFromPaste") run = {};
      last = event.timeStamp;
      onEdit(this.#field.value, run);
    });
  }

  /** Show the text with what the engine has added at its top, and leave the caret where it is. */
  complete(text: string): void {
    const added = text.slice(0, text.length - this.#field.value.length);
    if (added) this.#field.setRangeText(added, 0, 0, "preserve");
  }

  point({ line }: Problem, _: Reading | undefined, go: boolean): string | undefined {
    if (!line) return undefined;
    const field = this.#field;
    field.ariaInvalid = "true";
    if (go) {
      const lines = field.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
      field.focus();
      field.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
      field.scrollTop = (line - 3) * parseFloat(getComputedStyle(field).lineHeight);
    }
    return t("Line @line", { line });
  }
}
