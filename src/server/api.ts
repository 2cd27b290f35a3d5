// Serves the routes of the REST API, checking each request against its schemas.
import type { Hono } from 'hono';
import * as z from 'zod';
import { checkData } from '../formats/json/check.ts';
import { RecordsError } from '../records/errors.ts';
import { id } from '../records/types.ts';
import { type Context, type Environment, MOST_BYTES, numberOrText, parseJsonBody, readBody } from './body.ts';
import { API, DESCRIPTION_PATH, describeApi, GLB_TYPE, jsonSchemaOf } from './openapi.ts';
import { GLB, type Route } from './routes.ts';

const pathSchema = z.object({ id: id.default(1), file: z.string().default('') });

/** A query string is all text, so each field is first turned into the type that its schema wants. */
function queryReader(schema: z.ZodType): (c: Context) => unknown {
  const fields = new Map(Object.entries(jsonSchemaOf(schema).properties ?? {}));
  const convert = (name: string, texts: string[]): unknown => {
    const { type } = (fields.get(name) ?? {}) as { type?: string };
    const text = texts[texts.length - 1];
    if (type === 'array') return texts.flatMap((list) => list.split(',')).map(numberOrText);
    if (type === 'boolean') return text === 'true' || (text === 'false' ? false : text);
    return type === 'string' ? text : numberOrText(text);
  };
  return (c) => {
    const given = Object.entries(c.req.queries()).filter(([name]) => name !== 'token');
    return checkData(schema, Object.fromEntries(given.map(([name, texts]) => [name, convert(name, texts)])));
  };
}

const bodyOf = async (c: Context, schema: z.ZodType): Promise<unknown> =>
  schema === GLB ? readBody(c, MOST_BYTES.character) : checkData(schema, parseJsonBody(await readBody(c)));

export function refuseMethod(c: Context, allowed: string[]): never {
  c.header('allow', allowed.join(', '));
  throw new RecordsError('wrong-method', `This path does not take ${c.req.method}. Use ${allowed.join(' or ')}.`);
}

export function addApi(app: Hono<Environment>, routes: Route[]): void {
  const patternOf = (path: string): string => API + path.replace(/\{(\w+)\}/g, ':$1');
  for (const route of routes) {
    const queryOf = route.query && queryReader(route.query);
    app.on(route.method, patternOf(route.path), async (c) => {
      const { id, file } = c.req.param() as Record<string, string | undefined>;
      const reply = await route.answer({
        ...checkData(pathSchema, { id: id && numberOrText(id), file }),
        query: queryOf?.(c),
        body: route.body && (await bodyOf(c, route.body)),
      });
      if (route.reply === GLB) return c.body(reply as Uint8Array<ArrayBuffer>, 200, { 'content-type': GLB_TYPE });
      return route.reply ? c.json(reply as object, route.status ?? 200) : c.body(null, 204);
    });
  }
  app.get(DESCRIPTION_PATH, (c) => c.json(describeApi(routes)));
  for (const path of new Set(routes.map(({ path }) => path))) {
    const allowed = routes.filter((route) => route.path === path).map(({ method }) => method.toUpperCase());
    app.all(patternOf(path), (c) => refuseMethod(c, allowed));
  }
}
