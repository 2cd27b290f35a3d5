// The import rule of docs/architecture.md, as a function of the source texts.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import ts from 'typescript';

/** A layer imports only from itself and from the rows above it. `index` is the entry files at the top of src/. */
const LAYERS = [
  ['core'],
  ['compute'],
  ['geometry'],
  ['learn'],
  ['search'],
  ['engines'],
  ['worlds'],
  ['formats'],
  ['jobs'],
  ['records'],
  ['player'],
  ['viewer'],
  ['workflows'],
  ['index', 'live'],
  ['server', 'studio'],
  ['cli'],
];

export const BROWSER_ENTRIES = [
  'index.ts',
  'viewer/index.ts',
  'player/index.ts',
  'live/index.ts',
  'live/worker.ts',
  'workflows/web-worker.ts',
  'studio/main.tsx',
  'studio/engine/worker.ts',
];

interface Import {
  specifier: string;
  /** The path from src/, for a relative import. */
  target?: string;
  typeOnly: boolean;
}

function importsOf(file: string, text: string): Import[] {
  const found: Import[] = [];
  const add = (node: ts.Node | undefined, typeOnly: boolean): void => {
    if (!node || !ts.isStringLiteralLike(node)) return;
    const target = node.text.startsWith('.') ? posix.join(posix.dirname(file), node.text) : undefined;
    found.push({ specifier: node.text, target, typeOnly });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node))
      add(node.moduleSpecifier, node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword);
    else if (ts.isExportDeclaration(node)) add(node.moduleSpecifier, node.isTypeOnly);
    else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) add(node.argument.literal, true);
    else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      add(node.arguments[0], false);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest));
  return found;
}

const layerOf = (file: string): string => (file.includes('/') ? file.split('/')[0] : 'index');
const rankOf = (file: string): number => LAYERS.findIndex((row) => row.includes(layerOf(file)));
const worldOf = (file: string): string | undefined => /^worlds\/([^/]+)\//.exec(file)?.[1];

function layerViolations(file: string, imports: Import[]): string[] {
  if (rankOf(file) < 0) return [`${file}: "${layerOf(file)}" is not a layer. Add it to scripts/import-rule.ts.`];
  return imports.flatMap(({ target }) => {
    if (target === undefined || target.startsWith('../')) return [];
    if (rankOf(target) > rankOf(file))
      return `${file}: imports ${target}, but ${layerOf(file)} may not depend on ${layerOf(target)}.`;
    if (layerOf(file) === 'player' && layerOf(target) !== 'player')
      return `${file}: imports ${target}, but the player may depend only on three.`;
    if (worldOf(file) && layerOf(target) === 'worlds' && worldOf(target) !== worldOf(file))
      return `${file}: imports ${target}, but one world may not know another. Move what they share to engines/.`;
    return [];
  });
}

function browserViolations(graph: Map<string, Import[]>): string[] {
  const routes = new Map(BROWSER_ENTRIES.map((entry) => [entry, entry]));
  const violations: string[] = [];
  for (const [file, route] of routes)
    for (const { specifier, target, typeOnly } of graph.get(file) ?? []) {
      if (typeOnly) continue;
      if (isBuiltin(specifier)) violations.push(`${file}: imports ${specifier}, but a browser loads it: ${route}.`);
      if (target !== undefined && !routes.has(target)) routes.set(target, `${route} → ${target}`);
    }
  return violations;
}

/** A sentence for each breach of the rule. `sources` holds each file's text under its path from src/. */
export function findViolations(sources: ReadonlyMap<string, string>): string[] {
  const graph = new Map([...sources].map(([file, text]) => [file, importsOf(file, text)]));
  return [...[...graph].flatMap(([file, imports]) => layerViolations(file, imports)), ...browserViolations(graph)];
}
