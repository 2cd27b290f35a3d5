// The HTTP routes, with their parameters, bodies and replies.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as z from 'zod';
import { STATUS } from '../../src/records/errors.ts';
import { openStore, type Store } from '../../src/records/store/store.ts';
import { failure } from '../../src/records/types.ts';
import { legacyRoutesOf } from '../../src/server/legacy.ts';
import type { Fields } from '../../src/server/legacy-fields.ts';
import { API, DESCRIPTION_PATH, statusOf } from '../../src/server/openapi.ts';
import { GLB, type Route, routesOf } from '../../src/server/routes.ts';
import { indent } from './compare.ts';
import { describeField, inputSchemaOf } from './schema.ts';

function describeRoute(route: Route): string[] {
  const part = (name: string, schema: z.ZodType | undefined, isInput: boolean): string[] =>
    !schema ? [] : schema === GLB ? [`${name}: a GLB`] : describeField(name, inputSchemaOf(schema), isInput);
  return [
    `${route.method.toUpperCase()} ${API}${route.path} (${route.name}) gives ${statusOf(route)}`,
    ...indent([
      ...part('query', route.query, true),
      ...part('body', route.body, true),
      ...part('reply', route.reply, false),
    ]),
  ];
}

/** A PHP route has no schema, so it is asked a question with nothing in it, and the fields that it reads are noted. */
async function describeLegacy(store: Store): Promise<string[]> {
  const lines: string[] = [];
  for (const { methods, path, answer } of legacyRoutesOf(store)) {
    const read = new Set<string>();
    const note = (type: string) => (name: string) => void read.add(`${name}: ${type}`);
    const fields = { has: () => true, number: note('number'), numbers: note('Array<number>'), text: note('string') };
    await answer(fields as unknown as Fields).catch(() => {});
    lines.push(`${methods.join(' or ')} ${path}`, ...indent([...read]));
  }
  return lines;
}

export async function describeRoutes(): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), 'gambol-api-'));
  const store = await openStore(join(folder, 'empty.db'));
  try {
    return [
      `GET ${DESCRIPTION_PATH}`,
      ...routesOf(store).flatMap(describeRoute),
      '',
      ...(await describeLegacy(store)),
      '',
      ...describeField('refusal', inputSchemaOf(failure), false),
      'statuses',
      ...indent(Object.entries(STATUS).map(([code, status]) => `${code}: ${status}`)),
    ];
  } finally {
    store.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
