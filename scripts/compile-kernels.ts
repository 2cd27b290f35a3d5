// Run by build-kernels.ts, in the project's root. Compiles the AssemblyScript files that its arguments name, and prints a
// JSON list with the binaries of each.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { rotateLoops } from './rotate-loops.ts';

/** In base64. They differ only in the kind of memory that they import. */
export interface Binaries {
  shared: string;
  unshared: string;
}

const OPTIONS = [
  '-O3 --noAssert --runtime stub --importMemory --enable simd --use abort= --maximumMemory 65536',
  '--enable threads --sharedMemory',
  // Vectors pass only between kernels' helpers, never to JavaScript.
  '--disableWarning 112',
].join(' ');

const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } = binaryen.Features;
const FEATURES =
  SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals | binaryen.Features.Atomics;

/** In Binaryen's units. A call costs more than most helpers do, and `@inline` is not valid TypeScript. */
const INLINE_UP_TO = 600;

function assemble(text: string): string {
  const module = binaryen.parseText(text);
  module.setFeatures(FEATURES);
  const base64 = Buffer.from(module.emitBinary()).toString('base64');
  module.dispose();
  return base64;
}

async function compile(entry: string): Promise<Binaries> {
  let binary = new Uint8Array();
  const { error, stderr } = await asc.main([entry, '--outFile', 'kernels.wasm', '--debug', ...OPTIONS.split(' ')], {
    readFile(name, folder) {
      const path = join(folder, name);
      return existsSync(path) ? readFileSync(path, 'utf8') : null;
    },
    writeFile(_name, contents) {
      if (typeof contents !== 'string') binary = new Uint8Array(contents);
    },
  });
  if (error) throw new Error(stderr.toString());

  const module = binaryen.readBinary(binary);
  module.setFeatures(FEATURES);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(INLINE_UP_TO);
  module.runPasses(['inlining-optimizing', 'remove-unused-module-elements']);
  const text = rotateLoops(module.emitText());
  module.dispose();
  return { shared: assemble(text), unshared: assemble(text.replace(/(\(memory [^)]*) shared\)/, '$1)')) };
}

const compiled: Binaries[] = [];
for (const entry of process.argv.slice(2)) compiled.push(await compile(entry));
console.log(JSON.stringify(compiled));
