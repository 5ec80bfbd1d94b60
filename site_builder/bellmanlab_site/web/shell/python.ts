// Start Pyodide on the packed runtime. The worker and the build's own check of the runtime both do it this way.

import type { loadPyodide, PyodideAPI } from "pyodide";
import { packedFiles } from "./packing.ts";
import versions from "../python.json" with { type: "json" };

/** Emscripten's imports: all that WebAssembly can do besides computing. */
export type Imports = Record<string, (...numbers: number[]) => unknown>;

export interface Pieces {
  loader: Promise<{ loadPyodide: typeof loadPyodide }>;
  // deno-lint-ignore no-explicit-any
  glue: Promise<{ default: any }>;
  wasm: Promise<WebAssembly.Module>;
  packs: Promise<ArrayBuffer>[];
  /** May replace some of the imports before they are linked. */
  onImports?: (imports: Imports) => void;
}

const NOWHERE = "https://packed.invalid/";
const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Array(18).fill(0)]);
// `runtime/library.py` writes this archive.
const ARCHIVE = "/lib/rest.xz";
const UNPACK = `
import _lzma, pathlib, sys
sys.path_importer_cache.clear()
_lzma.LZMADecompressor().decompress(pathlib.Path("${ARCHIVE}").read_bytes())
`;
// `runtime/prelude.py` stood in for asyncio while Pyodide started.
const SETTLE = `
import os, sys
os.chdir("/course")
del sys.modules["asyncio"]
`;

export async function startPython(pieces: Pieces): Promise<PyodideAPI> {
  const failure = new Promise<never>((_, fail) => {
    [pieces.wasm, ...pieces.packs].forEach((piece) => piece.catch(fail));
    // Pyodide fetches its own pieces, and only logs a failure. Hand it ours, already being compiled, and hear of one.
    globalThis.fetch = () => Promise.resolve(new Response(EMPTY_ZIP));
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      const module = await pieces.wasm;
      pieces.onImports?.(imports!.env as Imports);
      return {
        module,
        instance: await WebAssembly.instantiate(module, imports).catch((error) => (fail(error), failure)),
      };
    };
  });
  const python = await Promise.race([load(pieces), failure]);
  python.runPython(SETTLE);
  if (python.FS.analyzePath(ARCHIVE).exists) {
    const unpacked = python.runPython(UNPACK);
    writeFiles(python.FS, unpacked.toJs().buffer);
    unpacked.destroy();
    python.FS.unlink(ARCHIVE);
  }
  return python;
}

function writeFiles(files: PyodideAPI["FS"], pack: ArrayBuffer): void {
  const folders = new Set<string>();
  for (const [path, bytes] of packedFiles(pack)) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) {
      files.mkdirTree(folder);
      folders.add(folder);
    }
    files.writeFile(path, bytes, { canOwn: true });
  }
}

async function load({ loader, glue, packs }: Pieces): Promise<PyodideAPI> {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([loader, glue]);
  return await loadPyodide({
    indexURL: NOWHERE,
    packageBaseUrl: NOWHERE,
    createPyodideModule,
    lockFileContents: JSON.stringify({ info: { abi_version: versions.abi }, packages: {} }),
    env: { PYTHONPATH: `/lib/python${versions.python}:/course`, PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" },
    async fsInit(files) {
      for (const pack of await Promise.all(packs)) writeFiles(files, pack);
    },
  });
}
