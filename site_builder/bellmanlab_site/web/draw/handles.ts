// Moving a chart's handles by pointer and by key. The engine lists every place that one can stop at.

import { t } from "../page/page.ts";
import type { Chart, Stop, Track } from "./markup.ts";
import type { Settings, Surface } from "./surface.ts";

const [ACROSS, UP] = [2, 3] as const;
const KEYS: Record<string, [axis: typeof ACROSS | typeof UP, steps: number]> = {
  ArrowLeft: [ACROSS, -1],
  ArrowRight: [ACROSS, 1],
  ArrowDown: [UP, -1],
  ArrowUp: [UP, 1],
  Home: [ACROSS, -Infinity],
  End: [ACROSS, Infinity],
};
const LONG_STEP = 10;

const current = new WeakMap<HTMLElement, Chart>();
const knobsOf = (plot: HTMLElement) => [...plot.querySelectorAll<HTMLElement>(".handle")];

/** The stop nearest to a point, given in pixels from the plot's bottom left. */
function nearest({ stops }: Track, x: number, y: number, { width, height }: DOMRect): Stop {
  const distance = ([, , across, up, pull]: Stop) =>
    Math.hypot(across === null ? 0 : across * width - x, up === null ? 0 : up * height - y) - pull;
  return stops.reduce((best, stop) => distance(stop) < distance(best) ? stop : best);
}

function stepped(track: Track, text: string | undefined, axis: typeof ACROSS | typeof UP, steps: number): Stop {
  const { stops } = track;
  const value = stops.find((stop) => stop[0] === text)?.[1] ?? track.value;
  // A key moves the handle its own way on the screen, even where that lowers the value.
  const forward = steps * ((stops.at(-1)![axis] ?? 0) < (stops[0][axis] ?? 0) ? -1 : 1);
  const ahead = forward > 0
    ? stops.filter((stop) => stop[1] > value)
    : stops.filter((stop) => stop[1] < value).reverse();
  return ahead[Math.min(Math.abs(forward), ahead.length) - 1] ?? (forward > 0 ? stops.at(-1) : stops[0]);
}

function followKeys(plot: HTMLElement, surface: Surface): void {
  plot.addEventListener("keydown", (event) => {
    const handle = current.get(plot)!.handles[knobsOf(plot).indexOf(event.target as HTMLElement)];
    const tracks = handle?.tracks.filter(({ stops }) => stops.length);
    if (!tracks?.length || !(event.key in KEYS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [axis, steps] = KEYS[event.key];
    const track = tracks.find(({ stops }) => stops[0][axis] !== null) ?? tracks[0];
    const [text] = stepped(track, surface.setting(track.control), axis, steps * (event.shiftKey ? LONG_STEP : 1));
    surface.move({ [track.control]: text });
  });
}

function followPointer(plot: HTMLElement, surface: Surface): void {
  plot.addEventListener("pointerdown", (down) => {
    const [{ number, handles, ends }, knobs] = [current.get(plot)!, knobsOf(plot)];
    const offset = (knob: HTMLElement) => {
      const { left, top, width, height } = knob.getBoundingClientRect();
      const x = knob.matches(".level") ? 0 : down.clientX - left - width / 2;
      return [x, knob.matches(".upright") ? 0 : down.clientY - top - height / 2];
    };
    // A mouse may press anywhere on a plot with one handle. A finger must not, or the page could not be scrolled.
    const isOnKnob = knobs.includes(down.target as HTMLElement);
    if (down.button || !down.isPrimary || !(isOnKnob || (knobs.length === 1 && down.pointerType === "mouse"))) return;
    const knob = knobs.reduce((a, b) => Math.hypot(...offset(b)) < Math.hypot(...offset(a)) ? b : a);
    const tracks = handles[knobs.indexOf(knob)].tracks.filter(({ stops }) => stops.length);
    // Measured once: if words above the chart wrap during the drag, the value must not jump.
    const [box, [grabX, grabY]] = [plot.getBoundingClientRect(), isOnKnob ? offset(knob) : [0, 0]];
    let settings: Settings = {};
    const move = ({ clientX, clientY }: PointerEvent) => {
      const [x, y] = [clientX - grabX - box.left, box.bottom - clientY + grabY];
      settings = Object.fromEntries(tracks.map((track) => [track.control, nearest(track, x, y, box)[0]]));
      surface.move(settings, { [number]: ends });
    };
    const dragging = new AbortController();
    const { signal } = dragging;
    down.preventDefault();
    knob.focus({ preventScroll: true });
    plot.setPointerCapture(down.pointerId);
    plot.addEventListener("pointermove", (event) => event.pointerId === down.pointerId && move(event), { signal });
    for (const end of ["pointerup", "pointercancel"] as const) {
      plot.addEventListener(end, ({ pointerId }) => {
        if (pointerId === down.pointerId) dragging.abort(), surface.move(settings);
      }, { signal });
    }
    if (!isOnKnob) move(down);
  });
}

/** Make the handles of a plot that has just been drawn answer to the reader. */
export function enliven(plot: HTMLElement, chart: Chart, surface: Surface): void {
  const before = current.get(plot);
  if (!before) followPointer(plot, surface), followKeys(plot, surface);
  // The engine leaves out the stops during a drag, and the next drag may begin before it has sent them again.
  chart.handles.forEach(({ tracks }, place) =>
    tracks.forEach((track, order) => {
      if (!track.stops.length) track.stops = before?.handles[place]?.tracks[order]?.stops ?? [];
    })
  );
  current.set(plot, chart);
  knobsOf(plot).forEach((knob, place) => {
    const { label, text, tracks } = chart.handles[place];
    const [{ value, stops }] = tracks;
    knob.dataset.handle = tracks.map(({ control }) => control).join(" ");
    Object.assign(knob, {
      role: "slider",
      tabIndex: 0,
      ariaLabel: label,
      ariaValueNow: value,
      ariaValueMin: Math.min(value, stops[0]?.[1] ?? value),
      ariaValueMax: Math.max(value, stops.at(-1)?.[1] ?? value),
      ariaValueText: text,
      title: t("Drag it, or use the arrow keys"),
    });
  });
}
