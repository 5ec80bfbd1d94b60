// A whole lab: its gate, its tabs and presets, and its settings in the address.

import type { Settings } from "../draw/surface.ts";
import { unseal, watchGate } from "../gate/gate.ts";
import { button, element, fill } from "../page/dom.ts";
import { ask, type ModelSource, page, Refusal, t } from "../page/page.ts";
import { readAddress, writeAddress } from "./address.ts";
import type { ControlSpec } from "./controls.ts";
import { presentButton } from "./lecture.ts";
import { Live } from "./live.ts";
import type { Menus, ViewReply } from "./replies.ts";
import { Toolbar } from "./toolbar.ts";

interface SetUp {
  settings: Settings;
  view: string;
}

export const labs = new WeakMap<HTMLElement, Lab>();

export class Lab extends Live {
  #prefix: string;
  #model: ModelSource | null = page.model;
  #obtain?: () => Promise<ModelSource>;
  #toolbar?: Toolbar;
  #decimals = false;
  #warm = false;
  #changedByHand = false;
  /** What the reader had set up when a preset, a premise or a reset replaced it. */
  #own?: SetUp;
  #back = button(t("Back to my settings"), () => {
    this.view = this.#own!.view;
    this.change(this.#own!.settings);
    this.holder.focus({ preventScroll: true });
  }, { class: "subtle", hidden: true, "data-back": true });
  #body = element("div", { class: "lab-body" });
  #results = element("div", { class: "results" }, this.status.holder);

  constructor(holder: HTMLElement) {
    super(holder, element("div", { class: "view" }), element("div", { class: "lab-status" }));
    const spec = this.spec = JSON.parse(holder.dataset.spec!);
    [this.view, this.#prefix] = [spec.view, spec.prefix];
    labs.set(holder, this);
    holder.append(this.#body);
    if (spec.controls) this.#setControls(spec.controls);
    watchGate(holder, (waiting) => waiting.length ? this.#lock(waiting) : this.#unlock());
    page.root.addEventListener("address", () => (this.#readAddress(), this.refresh()));
  }

  override get request(): object {
    return { ...super.request, model: this.#model, decimals: this.#decimals };
  }

  get model(): ModelSource | null {
    return this.#model;
  }

  protected get waitsForScreen(): boolean {
    return false;
  }

  load(settings: Settings, view?: string | null): void {
    const own = this.#own ?? (this.#changedByHand ? { settings: { ...this.settings }, view: this.view } : undefined);
    this.view = view ?? this.view;
    this.change(this.over(this.controls!.defaults, settings));
    this.#offerBack(own);
  }

  /** Work on the model that `obtain` gives, with the settings in the address. A refusal fires `problems`. */
  setModel(obtain: () => Promise<ModelSource>): Promise<void> {
    this.#obtain = obtain;
    this.spec.controls = undefined;
    this.pages = {};
    this.#offerBack();
    return this.refresh();
  }

  protected override refresh(): Promise<void> {
    if (!(this.spec.controls || this.#model || this.#obtain)) return Promise.resolve();
    if (!this.#results.isConnected) this.#body.append(this.#results);
    return super.refresh();
  }

  protected override async prepare(revision: number): Promise<void> {
    if (this.#obtain) {
      const model = await this.#obtain().catch((error) => {
        // Asking again would only be refused again.
        if (error instanceof Refusal && revision === this.revision) this.#obtain = undefined;
        throw error;
      });
      if (revision !== this.revision) return;
      [this.#model, this.#obtain] = [model, undefined];
    }
    if (this.spec.controls) return;
    const request = { ...this.request, settings: {}, operation: "lab.controls" };
    const { controls } = await ask<{ controls: ControlSpec[] }>(request, this);
    if (revision === this.revision && !this.locked) this.#setControls(controls);
  }

  /** Import a locked lab while the reader thinks. This request computes no result. */
  protected override appear(): void {
    super.appear();
    if (!this.locked || this.#warm) return;
    this.#warm = true;
    ask({ ...this.request, operation: "lab.controls" }).catch(() => {});
  }

  protected override change(settings: Settings, playing?: string): void {
    this.#offerBack();
    this.#changedByHand = true;
    super.change(settings, playing);
  }

  protected settled(): void {
    const shown = { view: this.view, numbers: this.#decimals ? "decimal" : "fraction" };
    writeAddress(this.#prefix, { ...this.settings, ...shown }, this.#addressDefaults);
    this.holder.dispatchEvent(new Event("settings"));
  }

  protected override drew(reply: ViewReply): void {
    this.controls!.showOnly(this.spec.shown = reply.shown);
    const { bottom } = this.#showMenus(reply);
    if (!bottom.isConnected) this.#results.append(this.pane.holder, this.status.run, bottom);
  }

  #showMenus(menus: Menus & { view: string }): Toolbar {
    const { defaults } = this.controls!;
    (this.#toolbar ??= this.#makeToolbar()).update(
      menus,
      this.#decimals,
      ({ settings }) =>
        Object.keys(defaults).every((name) => this.settings[name] === (settings[name] ?? defaults[name])),
    );
    return this.#toolbar;
  }

  /** The tabs come at once, and before the controls are seen, since later they would push the controls down. */
  async #unlock(): Promise<void> {
    this.locked = false;
    this.refresh();
    if (!this.holder.dataset.sealed) return;
    this.#body.hidden = true;
    const menus = await unseal<Menus>(this.holder);
    this.#body.hidden = false;
    if (!this.locked && !this.#toolbar) this.#showMenus({ ...menus, view: this.view });
  }

  #offerBack(own?: SetUp): void {
    this.#own = own;
    this.#back.hidden = !own;
    this.#changedByHand = false;
  }

  #setControls(specs: ControlSpec[]): void {
    const controls = this.makeControls(this.spec.controls = specs);
    const reset = button(t("Reset settings"), () => this.load({}), { class: "subtle", "data-reset": true });
    controls.panel.append(reset, this.#back);
    if (this.spec.shown) controls.showOnly(this.spec.shown);
    fill(this.#body, controls.panel, this.#results);
    this.#readAddress();
  }

  get #addressDefaults(): Settings {
    return { ...this.controls?.defaults, view: this.spec.view, numbers: "fraction" };
  }

  #readAddress(): void {
    const { view, numbers, ...settings } = readAddress(this.#prefix, this.#addressDefaults);
    [this.settings, this.view, this.#decimals] = [settings, view, numbers === "decimal"];
    this.#changedByHand = Object.keys(settings).some((name) => settings[name] !== this.controls!.defaults[name]);
    this.controls?.show(this.settings);
  }

  #lock(waiting: HTMLElement[]): void {
    this.#toolbar?.top.remove();
    this.#toolbar = undefined;
    fill(this.#results, this.status.holder);
    this.lock(t("Predict first. This lab opens when you have committed to:"), waiting);
  }

  #makeToolbar(): Toolbar {
    const redraw = () => (this.refresh(), this.settled());
    const toolbar = new Toolbar({
      load: (settings, view) => (this.pages = {}, this.load(settings, view)),
      showView: (name) => ([this.view, this.pages, this.playing] = [name, {}, undefined], redraw()),
      setDecimals: (decimals) => (this.#decimals = decimals, redraw()),
      download: (format) => this.download(format),
    });
    toolbar.bottom.append(presentButton(this.holder), this.pane.announcer);
    this.#body.before(toolbar.top);
    return toolbar;
  }
}
