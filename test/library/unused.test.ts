import { expect, test } from 'vitest';
import { findUnused } from '../../scripts/unused-rule.ts';

const check = (sources: Record<string, string>): string[] =>
  findUnused(new Map(Object.entries(sources)), ['src/entry.ts']);

const BOTH = 'export const one = 1;\nexport type Two = 2;';

test.each([
  `import { one as first, type Two } from './a.ts';`,
  `export { one } from './a.ts';\nexport type { Two } from './a.ts';`,
  `import * as all from './a.ts';`,
  `const { one } = await import('./a.ts'); type Mine = import('./a.ts').Two;`,
  `const load = () => import('./a.ts');`,
])('exports are used by %s', (entry) => {
  expect(check({ 'src/entry.ts': entry, 'src/a.ts': BOTH })).toEqual([]);
});

test.each([`import { one } from './a.ts';`, `(await import('./a.ts')).one;`])('%s leaves one unused', (entry) => {
  expect(check({ 'src/entry.ts': entry, 'src/a.ts': BOTH })).toEqual([
    expect.stringContaining('src/a.ts: nothing imports "Two"'),
  ]);
});

test('a test may use an export, but does not reach a file', () => {
  const sources = { 'src/a.ts': BOTH, 'test/a.ts': `import { one, type Two } from '../src/a.ts';` };
  expect(check({ ...sources, 'src/entry.ts': `import { one } from './a.ts';` })).toEqual([]);
  expect(check({ ...sources, 'src/entry.ts': '' })).toEqual([expect.stringContaining('src/a.ts: no entry reaches it')]);
});
