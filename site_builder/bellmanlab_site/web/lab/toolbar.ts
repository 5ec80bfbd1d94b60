// What stands above and below the view of an unlocked lab: presets and tabs, and the downloads.

import { rich } from "../draw/rich.ts";
import type { Settings } from "../draw/surface.ts";
import { button, element, fill } from "../page/dom.ts";
import { t } from "../page/page.ts";
import type { Menus, Preset } from "./replies.ts";

interface Actions {
  showView(name: string): void;
  load(settings: Settings, view?: string | null): void;
  setDecimals(decimals: boolean): void;
  download(format: "json" | "csv"): void;
}

export class Toolbar {
  readonly top: HTMLElement;
  readonly bottom: HTMLElement;
  #groups = element("div", { class: "tab-groups", role: "group", "aria-label": t("Views") });
  #presets = element("select", { "data-presets": true, "aria-label": t("Presets") });
  #decimals = element("input", { type: "checkbox", "data-decimals": true });
  #reply?: Menus;

  constructor(private readonly actions: Actions) {
    this.top = element("div", { class: "lab-top" }, this.#presets, this.#groups);
    this.bottom = element(
      "div",
      { class: "lab-bottom" },
      element("label", {}, this.#decimals, t("Decimals")),
      button(t("Save the run (JSON)"), () => actions.download("json"), { "data-download": "json" }),
      button(t("Save the table (CSV)"), () => actions.download("csv"), { "data-download": "csv" }),
    );
    this.#decimals.addEventListener("change", () => actions.setDecimals(this.#decimals.checked));
    this.#presets.addEventListener("change", () => {
      const preset = this.#reply!.presets[this.#presets.selectedIndex - 1];
      actions.load(preset?.settings ?? {}, preset?.view);
    });
  }

  update(reply: Menus & { view: string }, decimals: boolean, isCurrent: (preset: Preset) => boolean): void {
    const before = this.#reply;
    this.#reply = reply;
    if (JSON.stringify(before?.views) !== JSON.stringify(reply.views)) this.#drawTabs(reply.views);
    for (const tab of this.#groups.querySelectorAll("button")) {
      tab.ariaPressed = String(tab.dataset.view === reply.view);
    }
    if (JSON.stringify(before?.presets) !== JSON.stringify(reply.presets)) {
      const labels = [t("Try a preset…"), ...reply.presets.map(({ label }) => label)];
      fill(this.#presets, ...labels.map((label) => element("option", {}, label)));
      this.#presets.hidden = !reply.presets.length;
    }
    const chosen = reply.presets[this.#presets.selectedIndex - 1];
    if (chosen && !isCurrent(chosen)) this.#presets.selectedIndex = 0;
    this.#decimals.checked = decimals;
  }

  /** One row for each group, under its name. */
  #drawTabs(views: Menus["views"]): void {
    const row = (group: string) => {
      const tabs = views.filter((view) => view.group === group).map(({ name, title }) =>
        button(rich(title), () => this.actions.showView(name), { "data-view": name })
      );
      const name = group && element("span", { "aria-hidden": "true" }, group);
      return element("div", { class: "tabs", role: group && "group", "aria-label": group }, name, ...tabs);
    };
    fill(this.#groups, ...[...new Set(views.map(({ group }) => group))].map(row));
    this.#groups.hidden = views.length < 2;
  }
}
