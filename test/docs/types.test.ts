// Running a script does not show an option that is ignored, or a field that is undefined. The built types do.
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { root } from '../support/needs.ts';
import { withImports } from './imports.ts';
import { allPages, type Page, parsePage } from './pages.ts';

/** three.js is left untyped, since its types take longer to read than all the rest. */
const PREAMBLE = `declare module 'three';
  declare module 'three/*';
  declare const canvas: HTMLCanvasElement;
  declare const THREE, GLTFLoader, renderer, scene, camera, gltf, mixer, clip;`;

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ['lib.es2023.d.ts', 'lib.dom.d.ts'],
  types: [],
  strict: false,
  skipLibCheck: true,
};

const pathOf = (name: string): string => join(root, name).replaceAll('\\', '/');

function typeErrors(pages: Page[]): string[] {
  const scripts = pages.flatMap(({ path, blocks }) => {
    const imports = new Map<string, string>();
    return blocks
      .filter(({ language }) => language === 'js' || language === 'ts')
      .map(({ line, text }) => ({ place: `${path}:${line}`, text: withImports(imports, text) }));
  });
  const files = new Map(scripts.map(({ text }, at) => [pathOf(`sample-${at}.ts`), text]));
  files.set(pathOf('preamble.d.ts'), PREAMBLE);

  const host = ts.createCompilerHost(OPTIONS);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  host.directoryExists = (path) => !/node_modules\/(@types\/)?three$/.test(path) && ts.sys.directoryExists(path);
  const program = ts.createProgram([...files.keys()], OPTIONS, host);
  return scripts.flatMap(({ place }, at) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(pathOf(`sample-${at}.ts`)))
      .map(({ messageText }) => `${place}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`),
  );
}

test('every script agrees with the types, and one with a wrong option or field does not', () => {
  const script = "import { bake } from 'gambol';\n(await bake('drop', { outptus: [] })).report.outputs[0].size;";
  expect(typeErrors([...allPages(), parsePage('a.md', `\`\`\`js\n${script}\n\`\`\``)])).toEqual([
    expect.stringMatching(/^a\.md:1: .*outptus/),
    expect.stringMatching(/^a\.md:1: .*size/),
  ]);
});
