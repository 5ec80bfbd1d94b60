// The shapes in which the engine sends text and pictures. `bellmanlab.labs.views.markup` has the same types.

/** Plain text, and formulas. */
export type Rich = (string | { tex: string; display: boolean })[];

/** `across` and `up` are shares of the plot, or null on an axis that this control does not move along. */
export type Stop = [text: string, value: number, across: number | null, up: number | null, pull: number];

export interface Track {
  control: string;
  value: number;
  stops: Stop[];
}

export interface Chart {
  number: number;
  handles: { label: string; text: string; tracks: Track[] }[];
  /** Of each axis that is dragged along. */
  ends: ([number, number] | null)[];
}

/** Lists run over the tiles from the top left. Only a board that is painted on a canvas has more than its rows. */
export interface Board {
  rows: string[];
  /** The first tile's number, if tiles can be tapped. */
  tap?: number | null;
  label?: string;
  /** From −100 to 100. */
  heat?: number[];
  /** A bit for each move. */
  arrows?: number[];
  agent?: number | null;
  path?: number[];
}

/** What an element carries that is no attribute. */
export interface Extras {
  chart?: Chart;
  board?: Board;
}

export const EXTRAS = "extras";

export type Tree = [tag: string, attributes: Record<string, string | Extras>, ...children: Part[]];
export type Part = Tree | Rich[number];
