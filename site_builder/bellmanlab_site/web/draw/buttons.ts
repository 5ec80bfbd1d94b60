// Buttons that change settings. Each stays through a redraw, so that no quick press is lost.

import { t } from "../page/page.ts";
import type { Surface } from "./surface.ts";
import { drawChildren } from "./tree.ts";

export function followButtons(holder: HTMLElement, surface: Surface): void {
  const step = ({ dataset }: HTMLElement) =>
    surface.press(JSON.parse(dataset.settings!), "repeat" in dataset ? dataset.key : undefined);
  holder.addEventListener("click", ({ target }) => {
    const pressed = (target as Element).closest<HTMLElement>(".buttons [data-settings]");
    if (!pressed) return;
    // It is read when its turn comes, since by then it belongs to a later view.
    surface.inTurn(() => {
      if (!pressed.isConnected || pressed.ariaDisabled) return;
      if (pressed.ariaPressed === "true") surface.press({});
      else step(pressed);
    });
  });
  holder.addEventListener("repeat", ({ target }) => step(target as HTMLElement));
}

/** Only the page knows which button is pressing itself. */
export function showPlaying(holder: HTMLElement, surface: Surface): void {
  for (const each of holder.querySelectorAll<HTMLElement>(".buttons button")) {
    const repeats = "repeat" in each.dataset;
    const playing = repeats && !each.ariaDisabled && surface.playing() === each.dataset.key;
    each.ariaPressed = repeats ? String(playing) : null;
    if (playing) drawChildren(each, [t("Pause")]);
  }
}
