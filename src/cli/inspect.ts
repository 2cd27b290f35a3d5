import { type InspectOptions, type InspectReport, inspect } from '../index.node.ts';
import type { CreatureFacts } from '../worlds/creature/describe.ts';
import { formatCreature } from './creature-text.ts';
import { Status } from './status.ts';
import { formatFacts, formatOutputs, print, printJson } from './text.ts';

const NO_SKELETON = 'none. To give it a gait, rig it, and export it with its bones and skin.';

function describe({ warnings: _, outputs: __, creature, skeleton, ...facts }: InspectReport): string[] {
  if (facts.kind === 'creature') {
    const { kind, description, duration, fps, seed, frames } = facts;
    const envelope = formatFacts({ kind, description, duration, fps, seed, frames });
    return [...envelope, '', ...formatCreature(facts as unknown as CreatureFacts)];
  }
  return [
    ...formatFacts({ ...facts, skeleton: skeleton === false ? NO_SKELETON : undefined }),
    ...(creature ? ['', ...formatCreature(creature as CreatureFacts)] : []),
  ];
}

export async function runInspect(
  file: string,
  { json, ...options }: InspectOptions & { json?: boolean },
): Promise<void> {
  const status = new Status();
  const report = await inspect(file, { ...options, onWarning: (message) => status.warn(message) });
  if (json) printJson(report);
  else print([...describe(report), ...formatOutputs(report.outputs ?? [])]);
}
