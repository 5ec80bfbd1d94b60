// A row of buttons that change settings. Each stays through a redraw, so that no quick press is lost.

import { button, element, fill } from "../page/dom.ts";
import { t } from "../page/page.ts";
import { type Rich, rich } from "./rich.ts";
import type { Surface } from "./surface.ts";

interface Button {
  label: Rich;
  settings: Record<string, string>;
  enabled: boolean;
  repeat: boolean;
  primary: boolean;
}

/** What each button does and says in the view now drawn. */
const current = new WeakMap<Element, { press(): unknown; step(): void; words: string }>();

function newButton(key: string, surface: Surface): HTMLElement {
  const press = () => surface.inTurn(() => made.isConnected && current.get(made)!.press());
  const made: HTMLElement = button("", press, { "data-key": key, onrepeat: () => current.get(made)!.step() });
  return made;
}

export function drawButtons({ buttons }: { buttons: Button[] }, surface: Surface, old?: HTMLElement): HTMLElement {
  const keys = buttons.map(({ settings }, place) => `button-${place}-${Object.keys(settings)}`);
  const isSame = old && String([...old.children].map((each) => each.getAttribute("data-key"))) === String(keys);
  const row = isSame ? old : element("div", { class: "buttons" }, ...keys.map((key) => newButton(key, surface)));
  buttons.forEach(({ label, settings, enabled, repeat, primary }, place) => {
    const [drawn, key] = [row.children[place], keys[place]];
    const playing = repeat && enabled && surface.playing() === key;
    const step = () => surface.press(settings, repeat ? key : undefined);
    const words = playing ? "" : JSON.stringify(label);
    if (current.get(drawn)?.words !== words) fill(drawn, playing ? t("Pause") : rich(label));
    current.set(drawn, { press: () => playing ? surface.press({}) : enabled && step(), step, words });
    drawn.classList.toggle("primary", primary);
    drawn.toggleAttribute("data-repeat", repeat);
    drawn.ariaPressed = repeat ? String(playing) : null;
    // Not `disabled`, which would drop the keyboard's place when the last step is taken.
    drawn.ariaDisabled = enabled ? null : "true";
  });
  return row;
}
