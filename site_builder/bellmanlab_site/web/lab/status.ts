// What a lab or figure says while it has no result for its settings: that it is locked, working, or in trouble.

import { button, type Child, element, fill } from "../page/dom.ts";
import { t } from "../page/page.ts";
import type { ViewReply } from "./replies.ts";

export class Status {
  readonly progress = element("progress", { "aria-label": t("Computing…") });
  /** The bar of a view that draws as it goes. It stays when the run is over, so that nothing moves. */
  readonly run = element("div", { class: "run", hidden: true });
  #done = element("progress", { "aria-label": t("Computing…") });
  #toggle: HTMLButtonElement;

  constructor(readonly holder: HTMLElement, toggleRun: () => void) {
    this.#toggle = button(t("Stop"), toggleRun, { "data-run-toggle": true });
    fill(this.run, this.#done, this.#toggle);
  }

  show(...children: Child[]): void {
    fill(this.holder, ...children);
  }

  locked(words: string, predictions: HTMLElement[]): void {
    const link = ({ id, dataset }: HTMLElement) =>
      element("li", {}, element("a", { href: "#", "data-anchor": id }, dataset.title));
    this.run.hidden = true;
    this.show(
      element("div", { class: "locked" }, element("p", {}, words), element("ul", {}, ...predictions.map(link))),
    );
  }

  waiting(booted: boolean, stop: () => void): void {
    this.progress.removeAttribute("value");
    if (this.holder.querySelector(".waiting")) return;
    const words = booted ? t("Computing…") : t("Starting Python in your browser…");
    this.show(
      element("div", { class: "waiting" }, words, this.progress, button(t("Stop"), stop, { "data-stop": true })),
    );
  }

  showRun(frames: ViewReply["frames"], stopped: boolean): void {
    this.run.hidden = !frames;
    if (!frames) return;
    if (frames.done === null) this.#done.removeAttribute("value");
    else this.#done.value = frames.done;
    const words = frames.finished ? t("Finished") : stopped ? t("Go on") : t("Stop");
    if (this.#toggle.textContent !== words) this.#toggle.textContent = words;
    this.#toggle.ariaDisabled = frames.finished ? "true" : null;
  }
}
