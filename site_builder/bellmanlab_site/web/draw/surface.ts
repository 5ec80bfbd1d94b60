// What a block can ask of the lab or figure that it is in.

import type { Chart, Tree } from "./markup.ts";

export type Settings = Record<string, string>;
export type Block = Tree;

/** For a chart by its number, the ends that each dragged axis keeps until the drag is over. */
export type Held = Record<number, Chart["ends"]>;

/** A focusable element keeps the focus across redraws by its `data-key`. */
export interface Surface {
  tap(number: number, source: HTMLElement): void;
  /** Do this once the view that the last tap or press has led to is drawn. */
  inTurn(act: () => unknown): void;
  /** Change settings. `playing` names the repeating button that is to go on pressing itself. */
  press(settings: Settings, playing?: string): void;
  /** Change settings by a handle. Without `held`, the reader has let go. */
  move(settings: Settings, held?: Held): void;
  /** The newest text of a control, which may not have been drawn yet. */
  setting(name: string): string | undefined;
  playing(): string | undefined;
  setPage(table: number, page: number | null): void;
  download(format: "json" | "csv", table?: number): void;
}

const ignore = () => undefined;

/** For blocks that take no input. */
export const STILL: Surface = {
  tap: ignore,
  inTurn: ignore,
  press: ignore,
  move: ignore,
  setting: ignore,
  playing: ignore,
  setPage: ignore,
  download: ignore,
};
