// What the build and the engine say about a lab. `bellmanlab.labs.operations` writes the replies.

import type { Rich } from "../draw/rich.ts";
import type { Block, Settings } from "../draw/surface.ts";
import type { ControlSpec, Mark } from "./controls.ts";

export interface LabSpec {
  lab: string;
  module: string | null;
  view: string;
  /** Absent in the Studio, whose controls follow from the model that it is given. */
  controls?: ControlSpec[];
  /** The controls that are shown at first. */
  shown?: string[];
}

export interface Preset {
  label: string;
  settings: Settings;
  view: string | null;
}

export interface Menus {
  views: { name: string; title: Rich; group: string }[];
  presets: Preset[];
}

export interface ViewReply extends Menus {
  view: string;
  blocks: Block[];
  /** For a view that draws as it goes, the share that is done. */
  frames: { done: number | null; finished: boolean } | null;
  shown: string[];
  marks: Record<string, Mark[]>;
  sliderEnds: Record<string, number>;
}
