// The worker: its first message names the runtime's pieces, and each later one is a request for the engine.
// Given the piece `code`, it is a worker for readers' code instead, and each later message is a task for its guard.

import { Guard, type News, type Task } from "../code/guard.ts";
import { gunzip } from "./packing.ts";
import { startPython } from "./python.ts";

/** A piece is an address on the hosted site, and gzipped bytes in the offline file. */
type Piece = string | ArrayBuffer;
export type RuntimePieces = Record<"loader" | "glue" | "wasm" | "core" | "course", Piece> & { code?: Piece };
export type WorkerMessage = { begun: true } | { ready: true } | News | { progress: number } | {
  reply: string;
} | {
  fatal: string;
};

const download = fetch.bind(globalThis);
const tell = (message: WorkerMessage) => postMessage(message);

async function open(piece: Piece): Promise<Response> {
  const response = typeof piece === "string" ? await download(piece) : new Response(piece);
  if (!response.ok) throw new Error(`${response.status} ${piece}`);
  return gunzip(response);
}

const bytesOf = async (piece: Piece) => (await open(piece)).arrayBuffer();

async function importPiece(piece: Piece) {
  if (typeof piece === "string") return await import(piece);
  return await new Function(`"use strict"; return (async () => {${await (await open(piece)).text()}\n})()`)();
}

const fail = (error: unknown) => tell({ fatal: String((error as Error)?.message ?? error).slice(0, 300) });
onunhandledrejection = (event) => (event.preventDefault(), fail(event.reason));

// A first result should not wait for the collector to walk modules that will never be freed.
const START = `
import gc
gc.disable()
from bellmanlab.worker.dispatch import handle
gc.freeze()
gc.enable()
handle
`;

let handle: ((request: string, onProgress: (share: number) => void) => string) | undefined;
let guard: Guard | undefined;

async function start({ wasm, loader, glue, core, course, code }: RuntimePieces): Promise<void> {
  if (code) guard = new Guard(tell);
  const python = await startPython({
    // Not streamed: if the reader leaves in the middle of that, Firefox compiles nothing for the next page.
    wasm: bytesOf(wasm).then((bytes) => WebAssembly.compile(bytes)),
    loader: importPiece(loader),
    glue: importPiece(glue),
    packs: [core, course, ...code ? [code] : []].map(bytesOf),
    onImports: (imports) => guard?.enclose(imports),
  });
  if (guard) guard.start(python);
  else handle = python.runPython(START);
  tell({ ready: true });
}

onmessage = async ({ data }: MessageEvent<RuntimePieces | Task | string>) => {
  try {
    tell({ begun: true });
    if (typeof data === "string") return tell({ reply: handle!(data, (progress) => tell({ progress })) });
    if (!("request" in data)) return await start(data);
    tell({ reply: guard!.perform(data) });
    if (!data.keep) guard!.undo();
  } catch (error) {
    fail(error);
  }
};
