// The shapes in which the engine sends text and pictures. `bellmanlab.labs.views.markup` has the same types.

/** Plain text, and formulas. */
export type Rich = (string | { tex: string; display: boolean })[];
