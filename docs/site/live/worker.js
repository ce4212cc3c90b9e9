// Starts Python from the files that the page hands over, and passes requests to fpcore.web.kernel.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

const NOWHERE = "file:///";
let python, folder, handle;

async function start({ interpreter, library, book }) {
  const files = { "pyodide.asm.wasm": interpreter, "python_stdlib.zip": library };
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (url) => new Response(files[String(url).slice(NOWHERE.length)], { headers });
  python = await loadPyodide({
    indexURL: NOWHERE,
    lockFileContents: { info, packages: {} },
    createPyodideModule,
  });
  folder = python.runPython("import site; site.getsitepackages()[0]");
  add({ book });
  handle = python.runPython(`
    import sys
    sys.path.append("${folder}/book.zip")
    from fpcore.web.starting import start
    start()
  `);
}

function add(packages) {
  for (const [name, bytes] of Object.entries(packages)) {
    python.FS.writeFile(`${folder}/${name}.zip`, new Uint8Array(bytes), { canOwn: true });
  }
}

function answer(request, buffers) {
  const reply = handle(request, buffers?.length ? python.toPy(buffers) : []);
  const bytes = reply.toJs();
  reply.destroy();
  return new TextDecoder().decode(bytes);
}

onmessage = ({ ports: [page] }) => {
  page.onmessage = async ({ data: { runtime, packages, request, buffers } }) => {
    try {
      if (runtime) await start(runtime);
      if (packages) add(packages);
      page.postMessage(request ? answer(request, buffers) : "{}");
    } catch (error) {
      page.postMessage(JSON.stringify({ crash: String(error) }));
    }
  };
};
