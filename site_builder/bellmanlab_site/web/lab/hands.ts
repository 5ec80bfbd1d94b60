// A prediction in the lecture hall: its answer hidden, and a show of hands beside each option. Nothing is stored.

import { element } from "../page/dom.ts";
import { t } from "../page/page.ts";

export class ShowOfHands {
  #options: HTMLElement[];
  #fields: HTMLInputElement[];
  #tallies: HTMLElement[];
  #unsure = element("li", {}, t("I'm not sure"));

  /** `prediction` is one of the teacher's edition, which lists its options with their feedback. */
  constructor(private readonly prediction: HTMLElement) {
    this.#options = [...prediction.querySelectorAll<HTMLElement>(".key > li"), this.#unsure];
    this.#fields = this.#options.map((_, place) =>
      element("input", {
        type: "text",
        inputmode: "numeric",
        autocomplete: "off",
        "aria-label": t("Hands for option @number", { number: place + 1 }),
        oninput: () => this.#count(),
      })
    );
    this.#tallies = this.#fields.map((field) => element("div", { class: "hands" }, field, element("output")));
  }

  get revealed(): boolean {
    return !this.prediction.classList.contains("unrevealed");
  }

  set revealed(revealed: boolean) {
    this.prediction.classList.toggle("unrevealed", !revealed);
  }

  open(): void {
    this.revealed = false;
    this.prediction.querySelector(".key")!.append(this.#unsure);
    this.#options.forEach((option, place) => option.prepend(this.#tallies[place]));
  }

  /** The counts stay in their fields, for a teacher who comes back to this question. */
  close(): void {
    this.revealed = true;
    [this.#unsure, ...this.#tallies].forEach((added) => added.remove());
  }

  #count(): void {
    const counts = this.#fields.map((field) => {
      const text = field.value.normalize("NFKC").trim();
      field.ariaInvalid = /^\d{0,6}$/.test(text) ? null : "true";
      return field.ariaInvalid ? 0 : Number(text);
    });
    const total = counts.reduce((sum, count) => sum + count);
    counts.forEach((count, place) => {
      const share = total ? `${Math.round(100 * count / total)}%` : "";
      this.#tallies[place].lastChild!.textContent = share;
      this.#options[place].style.setProperty("--share", share || "0%");
    });
  }
}
