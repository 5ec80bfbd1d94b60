// A model file as an editor holds it. The engine splits a file into a draft, and writes an edited draft as a file.

/** What the engine says of a file's text, whichever way it came. */
export interface Reading<Lines = unknown> {
  /** Whether the file sets a discount of its own. */
  hasDiscount?: boolean;
  /** Whether the file has costs in place of rewards. */
  minimise?: boolean;
  lines?: Lines;
  /** The rows of an action whose probabilities do not add up to 1. */
  unbalanced?: number[];
}

/** `lines` has the line of the file on which each row stands. */
export interface TableDraft extends Reading<(number | null)[]> {
  form: "table";
  columns: string[];
  rows: string[][];
}

/** `lines` has the line of each setting. */
export interface MapDraft extends Reading<Record<string, number>> {
  form: "map";
  rows: string[];
  settings: Record<string, string>;
}

export type Draft = TableDraft | MapDraft | Reading & { form: "text" };

/** Edits with the same `run`, such as the keys typed during one stay in a cell, are undone together. */
export type OnEdit<Kind> = (draft: Kind, run?: object) => void;

/** A run that lasts until the keyboard leaves the field. */
export function stayIn(field: HTMLElement): () => object {
  let run = {};
  field.addEventListener("blur", () => run = {});
  return () => run;
}

/** What the reader has chosen in the editors. It outlasts them, so that Undo changes the model and nothing else. */
export interface Tools {
  /** A row of the page of cells that is shown. */
  row: number;
  brush: string;
}
