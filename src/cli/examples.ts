import { statSync } from 'node:fs';
import { badInput } from '../core/errors.ts';
import { exampleScene, listExamples } from '../workflows/examples.ts';
import { saveExample } from '../workflows/node-save-example.ts';
import { print, printJson } from './text.ts';

interface ExamplesFlags {
  output?: string;
  json?: boolean;
}

async function save(name: string, path: string, json?: boolean): Promise<void> {
  const outputs = (await saveExample(name, path)).map((path) => ({ path, bytes: statSync(path).size }));
  if (json) printJson({ kind: 'examples', outputs });
  else print(outputs.map(({ path }) => `Wrote ${path}`));
}

export async function runExamples(name: string | undefined, { output, json }: ExamplesFlags): Promise<void> {
  if (name !== undefined)
    return output === undefined ? print([exampleScene(name).trimEnd()]) : save(name, output, json);
  if (output !== undefined) throw badInput('-o saves one example. Name it: gambol examples dam-break -o mine.json');
  const examples = listExamples();
  if (json) return printJson({ kind: 'examples', examples });
  const width = Math.max(...examples.map((example) => example.name.length));
  const kindWidth = Math.max(...examples.map((example) => example.kind.length));
  print([
    ...examples.map(
      (example) => `${example.name.padEnd(width)}  ${example.kind.padEnd(kindWidth)}  ${example.description}`,
    ),
    '',
    'Bake one with "gambol bake NAME", or start from it with "gambol examples NAME -o mine.json".',
    'A collision-model, pressure-network or multigrid-tuner is a recipe, for "gambol train NAME".',
    'A creature also learns with "gambol evolve NAME", and "gambol examples NAME -o mine.glb" saves its character.',
  ]);
}
