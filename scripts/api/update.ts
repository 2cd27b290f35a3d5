// `npm run api`: brings the snapshot of the public API up to date. It refuses a removal or a change, unless --force.
import { parseArgs } from 'node:util';
import { update } from './snapshot.ts';

const { values } = parseArgs({ options: { force: { type: 'boolean', default: false } } });
const refusals = await update(values.force);
if (refusals.length > 0) {
  console.error(`${refusals.join('\n\n')}\n\nThe snapshot was left as it was.`);
  process.exitCode = 1;
} else console.log('The snapshot in test/api/snapshot is up to date.');
