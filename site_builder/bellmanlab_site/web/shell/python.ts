// Start Pyodide on the packed runtime. The worker and the build's own check of the runtime both do it this way.

import type { loadPyodide, PyodideAPI } from "pyodide";
import { packedFiles } from "./packing.ts";

export interface Pieces {
  loader: Promise<{ loadPyodide: typeof loadPyodide }>;
  // deno-lint-ignore no-explicit-any
  glue: Promise<{ default: any }>;
  wasm: Promise<WebAssembly.Module>;
  packs: Promise<ArrayBuffer>[];
}

export type Handle = (request: string, onProgress: (share: number) => void) => string;

const NOWHERE = "https://packed.invalid/";
const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Array(18).fill(0)]);
// A student's first result should not wait for the collector to walk modules that will never be freed.
const START = `
import gc, os, sys
os.chdir("/course")
del sys.modules["asyncio"]
gc.disable()
from bellmanlab.worker.dispatch import handle
gc.freeze()
gc.enable()
handle
`;

export async function startPython(pieces: Pieces): Promise<Handle> {
  const failure = new Promise<never>((_, fail) => {
    [pieces.wasm, ...pieces.packs].forEach((piece) => piece.catch(fail));
    // Pyodide fetches its own pieces, and only logs a failure. Hand it ours, already being compiled, and hear of one.
    globalThis.fetch = () => Promise.resolve(new Response(EMPTY_ZIP));
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      const module = await pieces.wasm;
      return {
        module,
        instance: await WebAssembly.instantiate(module, imports).catch((error) => (fail(error), failure)),
      };
    };
  });
  const python = await Promise.race([load(pieces), failure]);
  return python.runPython(START);
}

async function load({ loader, glue, packs }: Pieces): Promise<PyodideAPI> {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([loader, glue]);
  return await loadPyodide({
    indexURL: NOWHERE,
    packageBaseUrl: NOWHERE,
    createPyodideModule,
    lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
    env: { PYTHONPATH: "/lib/python3.14:/course", PYTHONDONTWRITEBYTECODE: "1" },
    async fsInit(files) {
      const folders = new Set<string>();
      for (const pack of await Promise.all(packs)) {
        for (const [path, bytes] of packedFiles(pack)) {
          const folder = path.slice(0, path.lastIndexOf("/"));
          if (!folders.has(folder)) files.mkdirTree(folder), folders.add(folder);
          files.writeFile(path, bytes, { canOwn: true });
        }
      }
    },
  });
}
