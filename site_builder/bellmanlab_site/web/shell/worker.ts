// The worker: its first message names the runtime's pieces, and each later one is a request for the engine.

import { gunzip } from "./packing.ts";
import { startPython } from "./python.ts";

/** A piece is an address on the hosted site, and gzipped bytes in the offline file. */
type Piece = string | ArrayBuffer;
export type RuntimePieces = Record<"loader" | "glue" | "wasm" | "core" | "course", Piece>;
export type WorkerMessage = { begun: true } | { ready: true } | { progress: number } | { reply: string } | {
  fatal: string;
};

const download = fetch.bind(globalThis);
const tell = (message: WorkerMessage) => postMessage(message);

async function open(piece: Piece, type?: string): Promise<Response> {
  const response = typeof piece === "string" ? await download(piece) : new Response(piece);
  if (!response.ok) throw new Error(`${response.status} ${piece}`);
  return gunzip(response, type);
}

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

onmessage = async ({ data }: MessageEvent<RuntimePieces | string>) => {
  try {
    tell({ begun: true });
    if (typeof data === "string") return tell({ reply: handle!(data, (progress) => tell({ progress })) });
    const python = await startPython({
      wasm: WebAssembly.compileStreaming(open(data.wasm, "application/wasm")),
      loader: importPiece(data.loader),
      glue: importPiece(data.glue),
      packs: [data.core, data.course].map(async (pack) => (await open(pack)).arrayBuffer()),
    });
    handle = python.runPython(START);
    tell({ ready: true });
  } catch (error) {
    fail(error);
  }
};
