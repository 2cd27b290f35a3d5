// Finds exports that nothing imports, and source files that no entry reaches. It reads text and not syntax trees, so
// that it also sees the imports in the scripts that tests and builds keep in strings.
import { posix } from 'node:path';

interface Use {
  /** The path from the project's root. */
  target: string;
  names: string[] | 'all';
}

const NAMED = /\b(?:import|export)(?: type)? \{([^}]*)\} from '([^']+)'/g;
const WHOLE = /(?:\bimport |\b(?:import|export)(?: type)? \*(?: as \w+)? from |=> import\()'([^']+)'(?!\)\.)/g;
const DYNAMIC = /\bimport\(\s*'([^']+)'/g;
const DECLARED = /^export (?:async |abstract )?(?:const|function\*?|class|interface|type) (\w+)/gm;
const LISTED = /^export(?: type)? \{([^}]*)\}/gm;

/** Each member of a list in braces, as its name and then any name that `as` gives it. */
const membersOf = (list: string): string[][] =>
  list
    .split(',')
    .map((member) => member.trim().replace(/^type /, ''))
    .filter(Boolean)
    .map((member) => member.split(' as '));

function usesIn(file: string, text: string): Use[] {
  const use = (specifier: string, names: Use['names']): Use => ({
    target: /\bsrc\/.*/.exec(specifier)?.[0] ?? posix.join(posix.dirname(file), specifier),
    names,
  });
  // What is taken from a dynamic import has many forms, so any word of the file counts.
  const words = (): string[] => text.match(/\w+/g) ?? [];
  const imported = (list: string): string[] => membersOf(list).map(([name]) => name);
  return [
    ...[...text.matchAll(NAMED)].map(([, list, specifier]) => use(specifier, imported(list))),
    ...[...text.matchAll(WHOLE)].map(([, specifier]) => use(specifier, 'all')),
    ...[...text.matchAll(DYNAMIC)].map(([, specifier]) => use(specifier, words())),
  ];
}

const exportsOf = (text: string): string[] => [
  ...[...text.matchAll(DECLARED)].map(([, name]) => name),
  ...[...text.matchAll(LISTED)].flatMap(([, list]) => membersOf(list).map(([name, alias = name]) => alias)),
];

/** The exports of a kernel go to its wasm, and a declaration file is found by the compiler. */
const isChecked = (file: string): boolean => /^(src|scripts|bench)\//.test(file) && !/\/kernels\/|\.d\.ts$/.test(file);

/**
 * A sentence for each thing that is unused. `sources` holds the text of each file, the tests included, under its path
 * from the root. All that `entries` export counts as used.
 */
export function findUnused(sources: ReadonlyMap<string, string>, entries: readonly string[]): string[] {
  const graph = new Map([...sources].map(([file, text]) => [file, usesIn(file, text)]));
  const reached = new Set(entries);
  for (const file of reached) for (const { target } of graph.get(file) ?? []) reached.add(target);
  const uses = [...graph.values()].flat();

  return [...sources].flatMap(([file, text]) => {
    if (!isChecked(file) || entries.includes(file)) return [];
    if (file.startsWith('src/') && !reached.has(file))
      return `${file}: no entry reaches it. Remove it, or move it to test/ if only tests need it.`;
    const own = uses.filter(({ target }) => target === file);
    return exportsOf(text)
      .filter((name) => !own.some(({ names }) => names === 'all' || names.includes(name)))
      .map((name) => `${file}: nothing imports "${name}". Drop its "export", or remove it.`);
  });
}
