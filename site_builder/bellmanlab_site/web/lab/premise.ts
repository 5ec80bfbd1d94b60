// Loading a prediction's premise into the lab or figure that the build has chosen for it.

import type { Settings } from "../draw/surface.ts";
import { button } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { lives } from "./live.ts";

export function premiseButton(prediction: HTMLElement, { view, ...settings }: Settings): HTMLElement | undefined {
  const holders = [...page.root.querySelectorAll<HTMLElement>("[data-premises]")];
  const holder = holders.find(({ dataset }) => JSON.parse(dataset.premises!).includes(prediction.id));
  if (!holder) return undefined;
  const words = holder.matches("bl-lab") ? t("Load this premise into the lab") : t("Load this premise into the figure");
  return button(words, () => {
    lives.get(holder)!.load(settings, view);
    holder.scrollIntoView();
    holder.focus({ preventScroll: true });
  }, { "data-premise": true });
}
