// Writes the declarations of the package's entry points, and of only those files that they lead to.
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import manifest from '../package.json' with { type: 'json' };
import { root } from './project.ts';

const DECLARATIONS: ts.CompilerOptions = {
  noEmit: false,
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  stripInternal: true,
  rootDir: join(root, 'src'),
  outDir: join(root, 'dist', 'types'),
};

/** The source file whose declarations are at this path of the manifest. */
export const sourceOf = (types: string): string =>
  join(root, types.replace('dist/types', 'src').replace(/\.d\.ts$/, '.ts'));

export function buildTypes(): void {
  const entries = Object.values(manifest.exports).flatMap((target) =>
    typeof target === 'object' && target.default.endsWith('.js') ? sourceOf(target.types) : [],
  );
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  const program = ts.createProgram(entries, { ...options, ...DECLARATIONS });
  const reached = new Set(entries);
  for (const path of reached) {
    const source = program.getSourceFile(path);
    if (!source) throw new Error(`The public types import ${path}, which is not a source file.`);
    const { diagnostics } = program.emit(source, (name, text) => {
      ts.sys.writeFile(name, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles)
        if (fileName.startsWith('.')) reached.add(resolve(dirname(path), fileName));
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
}
