// Run after raising a kind's `stateVersion`: npx tsx test/stored/add-bakes.ts. It replaces no sample.
import { KIND_NAMES } from '../../src/worlds/kinds.ts';
import { addSamples, stateVersionOf } from './bake-samples.ts';

for (const kind of KIND_NAMES) {
  const version = await stateVersionOf(kind);
  if (version !== undefined) await addSamples(kind, version);
}
