// A lab: its gate, its settings, and the requests that keep its view current.

import type { Block } from "../draw/blocks.ts";
import { watchGate } from "../gate/gate.ts";
import { button, element, fill, saveFile } from "../page/dom.ts";
import { ask, type ModelSource, onRetry, page, Refusal, t } from "../page/page.ts";
import { trouble } from "../page/trouble.ts";
import { interruption } from "../shell/engine.ts";
import { readAddress, writeAddress } from "./address.ts";
import { Controls, type ControlSpec, type Settings } from "./controls.ts";
import { Output, type ViewReply } from "./output.ts";

interface LabSpec {
  lab: string;
  module: string | null;
  /** Absent in the Studio, whose controls follow from the model that it is given. */
  controls?: ControlSpec[];
  view: string;
  prefix: string;
}

interface SetUp {
  settings: Settings;
  view: string;
}

type State = "locked" | "loading" | "busy" | "ready" | "error";

const PLAY_INTERVAL_MS = 700;

export const labs = new WeakMap<HTMLElement, Lab>();

export class Lab {
  settings: Settings = {};
  #spec: LabSpec;
  #model: ModelSource | null = page.model;
  #obtain?: () => Promise<ModelSource>;
  #controls?: Controls;
  #output?: Output;
  #view: string;
  #decimals = false;
  #pages: Record<number, number | null> = {};
  #locked = true;
  /** Counts changes, so that a reply is known to be for the current controls or for earlier ones. */
  #revision = 0;
  /** The request behind the view on screen, which taps and downloads refer to. */
  #drawn?: object;
  #playing?: string;
  #changedByHand = false;
  /** What the reader had set up when a preset, a premise or a reset replaced it. */
  #own?: SetUp;
  #back = button(t("Back to my settings"), () => {
    this.#view = this.#own!.view;
    this.#change(this.#own!.settings);
    this.holder.focus({ preventScroll: true });
  }, { class: "subtle", hidden: true, "data-back": true });
  #body = element("div", { class: "lab-body" });
  #results = element("div", { class: "results" });
  #status = element("div", { class: "lab-status" });
  #progress = element("progress", { "aria-label": t("Computing…") });

  constructor(readonly holder: HTMLElement) {
    this.#spec = JSON.parse(holder.dataset.spec!);
    this.#view = this.#spec.view;
    labs.set(holder, this);
    this.#results.append(this.#status);
    holder.append(this.#body);
    if (this.#spec.controls) this.#setControls(this.#spec.controls);
    watchGate(holder, (waiting) => waiting.length ? this.#lock(waiting) : this.#unlock());
    onRetry(() => this.#refresh());
    page.root.addEventListener("address", () => (this.#readAddress(), this.#refresh()));
    page.signal.addEventListener("abort", () => (this.#locked = true, page.host.engine.withdraw(this)));
  }

  /** What identifies this lab, its model and its settings to the engine. */
  get request(): object {
    const { lab, module } = this.#spec;
    return {
      lab,
      module,
      model: this.#model,
      settings: { ...this.settings },
      view: this.#view,
      decimals: this.#decimals,
      pages: { ...this.#pages },
    };
  }

  /** Go back to the defaults, then apply these settings. A group's name sets each of its fields. */
  load(settings: Settings, view?: string | null): void {
    const defaults = Object.entries(this.#controls!.defaults);
    const own = this.#own ?? (this.#changedByHand ? { settings: { ...this.settings }, view: this.#view } : undefined);
    this.#view = view ?? this.#view;
    this.#change(
      Object.fromEntries(
        defaults.map(([name, value]) => [name, settings[name] ?? settings[name.split(".")[0]] ?? value]),
      ),
    );
    this.#offerBack(own);
  }

  #offerBack(own?: SetUp): void {
    this.#own = own;
    this.#back.hidden = !own;
    this.#changedByHand = false;
  }

  get model(): ModelSource | null {
    return this.#model;
  }

  /** Work on the model that `obtain` gives, with the settings in the address. A refusal fires `problems`. */
  setModel(obtain: () => Promise<ModelSource>): Promise<void> {
    this.#obtain = obtain;
    this.#spec.controls = undefined;
    this.#pages = {};
    this.#offerBack();
    return this.#refresh();
  }

  #setControls(specs: ControlSpec[]): void {
    this.#spec.controls = specs;
    this.#controls = new Controls(specs, (name, value, settled) => {
      if (value !== this.settings[name]) this.#change({ [name]: value }, settled);
      else if (settled) this.#writeAddress();
      else this.#controls!.show(this.settings); // The thumb stays on the mark that has caught it.
    });
    this.#controls.panel.append(
      button(t("Reset settings"), () => this.load({}), { class: "subtle", "data-reset": true }),
      this.#back,
    );
    fill(this.#body, this.#controls.panel, this.#results);
    this.#readAddress();
    this.#controls.arrange(this.#view);
  }

  get #addressDefaults(): Settings {
    return {
      ...this.#controls?.defaults,
      view: this.#spec.view,
      numbers: "fraction",
    };
  }

  #readAddress(): void {
    const { view, numbers, ...settings } = readAddress(this.#spec.prefix, this.#addressDefaults);
    [this.settings, this.#view, this.#decimals] = [settings, view, numbers === "decimal"];
    this.#changedByHand = Object.keys(settings).some((name) => settings[name] !== this.#controls!.defaults[name]);
    this.#controls?.show(this.settings);
  }

  #writeAddress(): void {
    const shown = { view: this.#view, numbers: this.#decimals ? "decimal" : "fraction" };
    writeAddress(this.#spec.prefix, { ...this.settings, ...shown }, this.#addressDefaults);
    this.holder.dispatchEvent(new Event("settings"));
  }

  #change(settings: Settings, settled = true, playing?: string): void {
    Object.assign(this.settings, settings);
    this.#offerBack();
    this.#changedByHand = true;
    this.#playing = playing;
    // Tables that the reader has unfolded stay so, and go back to their first page.
    this.#pages = Object.fromEntries(
      Object.entries(this.#pages).map(([table, at]) => [table, at === null ? null : 0]),
    );
    this.#controls!.show(this.settings);
    this.#refresh();
    if (settled) this.#writeAddress();
  }

  #setState(state: State): void {
    this.holder.setAttribute("state", state);
  }

  #lock(waiting: HTMLElement[]): void {
    if (!this.holder.hasAttribute("data-warm")) {
      // Import the lab while the reader thinks. This request computes no result.
      this.holder.toggleAttribute("data-warm");
      ask({ ...this.request, operation: "lab.controls" }).catch(() => {});
    }
    this.#locked = true;
    this.#output?.top.remove();
    this.#output = this.#drawn = undefined;
    this.#controls?.setMarks({}, {});
    const link = (prediction: HTMLElement) =>
      element("li", {}, element("a", { href: "#", "data-anchor": prediction.id }, prediction.dataset.title));
    const words = element("p", {}, t("Predict first. This lab opens when you have committed to:"));
    fill(this.#status, element("div", { class: "locked" }, words, element("ul", {}, ...waiting.map(link))));
    fill(this.#results, this.#status);
    this.#setState("locked");
  }

  #unlock(): void {
    this.#locked = false;
    this.#refresh();
  }

  async #refresh(): Promise<void> {
    if (this.#locked || !(this.#spec.controls || this.#model || this.#obtain)) return;
    const revision = ++this.#revision;
    this.#showWaiting();
    const onProgress = (share: number) => this.#progress.value = share;
    try {
      if (this.#obtain) {
        const model = await this.#obtain();
        if (revision !== this.#revision) return;
        [this.#model, this.#obtain] = [model, undefined];
      }
      if (!this.#spec.controls) {
        const { controls } = await ask<{ controls: ControlSpec[] }>({
          ...this.request,
          settings: {},
          operation: "lab.controls",
        }, this);
        if (revision !== this.#revision) return;
        this.#setControls(controls);
      }
      const request = this.request;
      const reply = await ask<ViewReply>({ ...request, operation: "lab.view" }, this, onProgress);
      if (this.#locked) return;
      this.#draw(reply, request);
      if (revision === this.#revision) this.#settle();
    } catch (error) {
      if (revision === this.#revision && !this.#locked) this.#showError(error);
    }
  }

  #showWaiting(): void {
    const booted = page.host.engine.status === "ready";
    this.#setState(this.#drawn || booted ? "busy" : "loading");
    this.#progress.removeAttribute("value");
    if (this.#status.querySelector(".waiting")) return;
    const stop = button(t("Stop"), () => page.host.engine.stop(this), { "data-stop": true });
    const words = booted ? t("Computing…") : t("Starting Python in your browser…");
    fill(this.#status, element("div", { class: "waiting" }, words, this.#progress, stop));
    if (!this.#results.isConnected) this.#body.append(this.#results);
  }

  #settle(): void {
    fill(this.#status);
    this.#controls!.placeProblems([]);
    this.#setState("ready");
    const revision = this.#revision;
    const next = this.#results.querySelector<HTMLElement>("[data-repeat][aria-pressed=true]:not([aria-disabled=true])");
    if (next) {
      setTimeout(() => revision === this.#revision && next.dispatchEvent(new Event("repeat")), PLAY_INTERVAL_MS);
    }
  }

  #showError(error: unknown): void {
    if (interruption(error) === "superseded") return;
    if (error instanceof Refusal) this.#obtain = undefined; // Asking again would only be refused again.
    const problems = error instanceof Refusal ? error.problems : [];
    const unplaced = this.#controls?.placeProblems(problems) ?? problems;
    const cause = error instanceof Refusal ? unplaced.length > 0 && new Refusal(unplaced) : error;
    const stale = this.#drawn
      ? t("This is the last good result, not one for the current settings.")
      : t("Correct the marked setting.");
    fill(
      this.#status,
      Boolean(cause) && trouble(cause, () => this.#refresh()),
      (Boolean(this.#drawn) || !cause) && element("p", { class: "notice stale" }, stale),
    );
    this.#setState("error");
    this.holder.dispatchEvent(new CustomEvent("problems", { detail: problems }));
  }

  #draw(reply: ViewReply, request: object): void {
    this.#output ??= this.#makeOutput();
    this.#drawn = request;
    this.#controls!.arrange(reply.view);
    this.#controls!.setMarks(reply.marks, reply.sliderEnds);
    const { defaults } = this.#controls!;
    this.#output.draw(
      reply,
      this.#decimals,
      (preset) =>
        Object.keys(defaults).every((name) => this.settings[name] === (preset.settings[name] ?? defaults[name])),
    );
  }

  #makeOutput(): Output {
    const redraw = () => (this.#refresh(), this.#writeAddress());
    const output: Output = new Output({
      load: (settings, view) => (this.#pages = {}, this.load(settings, view)),
      showView: (name) => ([this.#view, this.#pages, this.#playing] = [name, {}, undefined], redraw()),
      setDecimals: (decimals) => (this.#decimals = decimals, redraw()),
      setPage: (table, number) => (this.#pages[table] = number, redraw()),
      press: (settings, playing) => this.#change(settings, true, playing),
      playing: () => this.#playing,
      tap: (tap, source) =>
        this.#aboutDrawn<{ settings?: Settings; blocks: Block[] }>({ operation: "lab.tap", tap }, (reply) => {
          if (reply.settings) this.#change(reply.settings);
          else if (source.isConnected) output.explain(reply.blocks, source);
        }),
      download: (format, table) =>
        this.#aboutDrawn<{ name: string; text: string }>(
          {
            operation: "lab.download",
            format,
            table,
            ...(this.holder.getAttribute("state") === "busy" ? this.request : {}),
          },
          ({ name, text }) => saveFile(name, text),
        ),
    });
    this.#body.before(output.top);
    this.#results.append(output.view, output.bottom);
    return output;
  }

  async #aboutDrawn<Reply>(request: object, use: (reply: Reply) => void): Promise<void> {
    try {
      const reply = await ask<Reply>({ ...this.#drawn, ...request });
      if (!this.#locked) use(reply);
    } catch (error) {
      if (!this.#locked) fill(this.#status, trouble(error, () => this.#refresh()));
    }
  }
}
