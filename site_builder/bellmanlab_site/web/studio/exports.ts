// The buttons that take a model out of the Studio: files and a link.

import type { Lab } from "../lab/lab.ts";
import { element, fill, saveFile } from "../page/dom.ts";
import { ask, type ModelSource, page, t } from "../page/page.ts";
import { trouble } from "../page/trouble.ts";
import { packModel } from "./link.ts";
import { settingsNow } from "./settings.ts";

/** `present` gives the model as it now stands, if there is one. */
export function startExports(root: HTMLElement, lab: Lab, present: () => Promise<ModelSource | undefined>): void {
  const outcome = root.querySelector<HTMLElement>("[data-outcome]")!;

  async function save(model: ModelSource, format: string): Promise<void> {
    const { name, text } = await ask<ModelSource>({ ...lab.request, model, operation: "studio.export", format });
    saveFile(name, text);
    const loses = format === "csv" && /\.toml$/i.test(model.name);
    fill(
      outcome,
      loses && t("A CSV file holds the outcomes only. TOML also keeps the discount, start, costs, names and map."),
    );
  }

  async function share(model: ModelSource): Promise<void> {
    const [query, here] = [settingsNow(), `${page.language}/${page.name}`];
    const packed = await packModel(model);
    if (!packed) return fill(outcome, t("This model is too large for a link. Export it as a file."));
    query.set("model", packed);
    const value = new URL(page.host.href(here, query.toString()), location.href).href;
    const field = element("input", { type: "text", readonly: true, value, "aria-label": t("Link to this model") });
    fill(outcome, field);
    field.select();
    // Where the clipboard is forbidden, the link is still there to be copied by hand.
    navigator.clipboard?.writeText(value).then(() => field.after(t("Copied.")), () => {});
  }

  async function run(format?: string): Promise<void> {
    try {
      const model = await present();
      if (model) await (format ? save(model, format) : share(model));
    } catch (error) {
      fill(outcome, trouble(error, () => run(format)));
    }
  }

  for (const pressed of root.querySelectorAll<HTMLElement>("[data-export-as], [data-link]")) {
    pressed.addEventListener("click", () => run(pressed.dataset.exportAs));
  }
}
