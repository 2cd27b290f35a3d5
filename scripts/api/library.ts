// The package's exports, as the compiler sees them.
import { join } from 'node:path';
import ts from 'typescript';
import manifest from '../../package.json' with { type: 'json' };
import { sourceOf } from '../build-types.ts';
import { root } from '../project.ts';
import { indent } from './compare.ts';
import { Printer } from './printer.ts';

function isValueExport({ declarations = [] }: ts.Symbol): boolean {
  return !declarations.some((node) => ts.isTypeOnlyImportOrExportDeclaration(node));
}

/** Code that is loaded with `import()` has no part in the public types, and would take most of the time to read. */
function programOf(sources: string[]): ts.Program {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const options = { ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options, types: [] };
  const host = ts.createCompilerHost(options, true);
  const cache = ts.createModuleResolutionCache(root, host.getCanonicalFileName, options);
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ parent, text }) =>
      ts.isCallExpression(parent)
        ? { resolvedModule: undefined }
        : ts.resolveModuleName(text, from, options, host, cache, undefined, ts.ModuleKind.ESNext),
    );
  return ts.createProgram(sources, options, host);
}

export function describeLibrary(): string[] {
  const entries = Object.entries(manifest.exports).map(([path, target]) => ({
    name: path.replace('.', manifest.name),
    source: typeof target === 'object' && target.default.endsWith('.js') ? sourceOf(target.types) : undefined,
  }));
  const program = programOf(entries.flatMap(({ source }) => source ?? []));
  const checker = program.getTypeChecker();
  const exportsOf = (source?: string): ts.Symbol[] => {
    const module = source && checker.getSymbolAtLocation(program.getSourceFile(source) as ts.SourceFile);
    return module ? checker.getExportsOfModule(module).sort((a, b) => (a.name < b.name ? -1 : 1)) : [];
  };
  const targetOf = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const all = entries.flatMap(({ source }) => exportsOf(source));
  const printer = new Printer(checker, new Map(all.map((symbol) => [targetOf(symbol), symbol.name])));
  return entries.flatMap(({ name, source }) => [
    name,
    ...indent(exportsOf(source).flatMap((symbol) => printer.declaration(targetOf(symbol), isValueExport(symbol)))),
    '',
  ]);
}
