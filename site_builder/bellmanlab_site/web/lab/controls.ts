// A lab's controls. They hold text; the engine reads it and says what is wrong with it.

import { plain, type Rich, rich } from "../draw/rich.ts";
import type { Settings } from "../draw/surface.ts";
import { element, fill } from "../page/dom.ts";
import { type Problem, t } from "../page/page.ts";
import { problemText } from "../page/trouble.ts";

export interface Mark {
  text: string;
  position: number;
}

export interface ControlSpec {
  kind: "number" | "choice" | "switch" | "words" | "hidden";
  name: string;
  value: string;
  label: Rich;
  help: Rich;
  slider?: { min: number; max: number; step: number };
  options?: [value: string, label: string][];
}

/** `settled` is false in the middle of a drag. */
type OnInput = (name: string, value: string, settled: boolean) => void;

const SNAP_SHARE = 0.015;
let made = 0;

/** Only where the thumb goes: the value itself stays text. */
function thumbPosition(text: string): number {
  const [top, bottom = "1"] = text.normalize("NFKC").replace("−", "-").split("/");
  return parseFloat(top) / parseFloat(bottom) / (text.includes("%") ? 100 : 1);
}

class Control {
  readonly row: HTMLElement;
  #field: HTMLInputElement | HTMLSelectElement;
  #slider?: HTMLInputElement;
  #ticks = element("div", { class: "ticks", "aria-hidden": "true" });
  #message: HTMLElement;
  #marks: Mark[] = [];

  constructor(readonly spec: ControlSpec, onInput: OnInput) {
    const id = `control-${++made}`;
    const attributes = {
      id,
      name: spec.name,
      "aria-label": plain(spec.label),
      "aria-describedby": `${id}-message ${id}-help`,
    };
    const field = this.#field = spec.options
      ? element("select", attributes, ...spec.options.map(([value, label]) => element("option", { value }, label)))
      : element("input", {
        ...attributes,
        type: spec.kind === "switch" ? "checkbox" : "text",
        autocomplete: "off",
        spellcheck: "false",
      });
    field.addEventListener("input", () => {
      onInput(
        spec.name,
        spec.kind === "switch" ? ((field as HTMLInputElement).checked ? "on" : "off") : field.value,
        true,
      );
    });
    this.#message = element("p", { id: `${id}-message`, class: "message", "aria-live": "polite" });
    this.row = element(
      "div",
      { class: `control ${spec.kind} ${spec.slider ? "sliding" : ""}` },
      element("label", { for: id }, rich(spec.label)),
      field,
      spec.slider && element("div", { class: "slider" }, this.#makeSlider(onInput), this.#ticks),
      element("p", { id: `${id}-help`, class: "control-help" }, rich(spec.help)),
      this.#message,
    );
  }

  #makeSlider(onInput: OnInput): HTMLInputElement {
    const slider = this.#slider = element("input", {
      type: "range",
      ...this.spec.slider,
      "aria-label": plain(this.spec.label),
    });
    let byKey = false;
    let before = 0;
    slider.addEventListener("pointerdown", () => byKey = false);
    slider.addEventListener("keydown", () => [byKey, before] = [true, thumbPosition(this.#field.value)]);
    slider.addEventListener("input", () => {
      const now = slider.valueAsNumber;
      const reach = (Number(slider.max) - Number(slider.min)) * SNAP_SHARE;
      const atEnd = slider.value === slider.min || slider.value === slider.max;
      // A drag is drawn to a nearby mark. A key stops at each mark that it would pass, and can leave it again.
      const caught = ({ position }: Mark) =>
        byKey ? (position - before) * (now - position) > 0 && !atEnd : Math.abs(position - now) <= reach && !atEnd;
      const nearest = (one: Mark, other: Mark) => Math.abs(one.position - now) - Math.abs(other.position - now);
      onInput(this.spec.name, this.#marks.filter(caught).sort(nearest)[0]?.text ?? slider.value, false);
    });
    slider.addEventListener("change", () => onInput(this.spec.name, this.#field.value, true));
    return slider;
  }

  show(value: string): void {
    if (this.spec.kind === "switch") {
      (this.#field as HTMLInputElement).checked = ["on", "true"].includes(value.toLowerCase());
    } else if (this.#field.value !== value) this.#field.value = value;
    if (!this.#slider || !Number.isFinite(thumbPosition(value))) return;
    this.#slider.valueAsNumber = thumbPosition(value);
    this.#slider.ariaValueText = value;
  }

  setMarks(marks: Mark[] = [], end?: number): void {
    if (!this.#slider) return;
    const { min, max = 0, step } = { ...this.spec.slider!, ...(end ? { max: end } : {}) };
    // A step that suits the usual range would make a much longer one endless by keyboard.
    const scale = 10 ** Math.max(0, Math.floor(Math.log10((max - min) / (this.spec.slider!.max - min))));
    Object.assign(this.#slider, { max, step: step * scale });
    this.#marks = marks.filter(({ position }) => position >= min && position <= max);
    fill(
      this.#ticks,
      ...this.#marks.map(({ text, position }) => {
        const tick = element("i", { title: text });
        tick.style.left = `${100 * (position - min) / (max - min)}%`;
        return tick;
      }),
    );
    this.show(this.#field.value);
  }

  setProblem(problem?: Problem): void {
    this.#field.ariaInvalid = problem ? "true" : null;
    fill(this.#message, problem && problemText(problem));
    if (problem) this.row.hidden = false; // Even if it does not matter in this view, it has to be corrected.
  }
}

export class Controls {
  readonly panel: HTMLElement;
  readonly defaults: Settings;
  #controls: Control[];

  constructor(specs: ControlSpec[], onInput: OnInput) {
    this.defaults = Object.fromEntries(specs.map(({ name, value }) => [name, value]));
    this.#controls = specs.filter(({ kind }) => kind !== "hidden").map((spec) => new Control(spec, onInput));
    const rows = this.#controls.map(({ row }) => row);
    this.panel = element("div", { class: "controls", role: "group", "aria-label": t("Settings") }, ...rows);
  }

  /** Show only these controls, and one that the reader is still typing in. */
  showOnly(names: string[]): void {
    for (const { row, spec } of this.#controls) {
      row.hidden = !names.includes(spec.name) && !row.contains(document.activeElement);
    }
  }

  show(settings: Settings): void {
    for (const control of this.#controls) control.show(settings[control.spec.name]);
  }

  setMarks(marks: Record<string, Mark[]>, ends: Record<string, number>): void {
    for (const control of this.#controls) control.setMarks(marks[control.spec.name], ends[control.spec.name]);
  }

  /** Put each problem beside its field, and return those that have none. */
  placeProblems(problems: Problem[]): Problem[] {
    for (const control of this.#controls) control.setProblem(problems.find(({ field }) => field === control.spec.name));
    return problems.filter(({ field }) => !this.#controls.some(({ spec }) => spec.name === field));
  }
}
