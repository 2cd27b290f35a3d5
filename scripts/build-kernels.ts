// Compiles each `src/**/kernels/index.ts` from AssemblyScript, and writes `kernels.generated.ts` beside the folder:
// the two binaries, the kernels' signatures, and the layout of each struct in any `structs.ts`. With an argument, it
// compiles only those whose paths contain that. A folder whose sources have not changed is skipped.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import manifest from 'assemblyscript/package.json' with { type: 'json' };
import { build } from 'esbuild';
import type { Binaries } from './compile-kernels.ts';
import { root } from './project.ts';

const SCRIPTS = ['build-kernels.ts', 'compile-kernels.ts', 'rotate-loops.ts'].map((name) =>
  join(root, 'scripts', name),
);

/** In a plain Node process, since tsx takes ten seconds to load Binaryen. */
async function compile(entries: string[]): Promise<Binaries[]> {
  if (entries.length === 0) return [];
  const { outputFiles } = await build({
    entryPoints: [join(root, 'scripts', 'compile-kernels.ts')],
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    write: false,
  });
  const args = ['--input-type=module', '-', ...entries.map((entry) => relative(root, entry))];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd: root,
    input: outputFiles[0].text,
    stdio: ['pipe', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  if (status !== 0) process.exit(1);
  return JSON.parse(stdout.toString());
}

/** A kernel is an exported function whose first two parameters are `begin` and `end`. */
function signatures(folder: string): string[] {
  const sources = readdirSync(folder).filter((name) => name.endsWith('.ts'));
  const text = sources.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
  return [...text.matchAll(/export function (\w+)\(\s*_?begin: i32,\s*_?end: i32([^)]*)\)/g)].map(([, name, rest]) => {
    const parameters = [...rest.matchAll(/(\w+):/g)].map(([, parameter]) => `, ${parameter}: number`);
    return `  ${name}(items: number${parameters.join('')}): void;`;
  });
}

function layouts(folder: string): string[] {
  const structs = join(folder, 'structs.ts');
  const text = existsSync(structs) ? readFileSync(structs, 'utf8') : '';
  return [...text.matchAll(/^export class (\w+) \{(.*?)^\}/gms)].map(([, name, body]) => {
    const fields = [...body.matchAll(/^ {2}(\w+)!: (\w+);/gm)].map(([, field, type]) => `${field}: '${type}'`);
    return `export const ${name.toUpperCase()} = { ${fields.join(', ')} } as const;`;
  });
}

const inSource = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' }).map((path) =>
  join(root, 'src', path),
);

/** Of all that decides the binaries: a file with all that it imports, the compiler, and these scripts. */
function fingerprint(entry: string): string {
  const hash = createHash('sha256').update(manifest.version);
  const files = new Set([entry, ...SCRIPTS]);
  for (const file of files) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    hash.update(text);
    for (const [, path] of text.matchAll(/(?:from|import) '(\.[^']*)'/g)) files.add(join(dirname(file), `${path}.ts`));
  }
  return hash.digest('hex');
}

const targetOf = (entry: string): string => `${dirname(entry)}.generated.ts`;
const headingOf = (entry: string): string =>
  `// Written by scripts/build-kernels.ts, from sources ${fingerprint(entry)}.`;

const stale = inSource
  .filter((path) => path.endsWith(`kernels${sep}index.ts`) && relative(root, path).includes(process.argv[2] ?? ''))
  .filter(
    (entry) => !existsSync(targetOf(entry)) || !readFileSync(targetOf(entry), 'utf8').startsWith(headingOf(entry)),
  );

for (const [at, { shared, unshared }] of (await compile(stale)).entries()) {
  const entry = stale[at];
  const folder = dirname(entry);
  const lines = [
    headingOf(entry),
    'export interface Kernels {',
    ...signatures(folder),
    '}',
    ...layouts(folder),
    'export const BINARIES: { shared: string; unshared: string } = {',
    `  shared: '${shared}',`,
    `  unshared: '${unshared}',`,
    '};\n',
  ];
  writeFileSync(targetOf(entry), lines.join('\n'));
}
