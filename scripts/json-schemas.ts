import * as z from 'zod';
import { KIND_NAMES, KINDS } from '../src/worlds/kinds.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The JSON Schema of each kind's scenes as a user writes them, in the draft that editors know best. */
export async function sceneSchemas(): Promise<Map<string, JsonSchema>> {
  const schemas = new Map<string, JsonSchema>();
  for (const name of KIND_NAMES) {
    const schema = z.toJSONSchema((await KINDS[name]()).schema, { io: 'input', target: 'draft-7' });
    schemas.set(name, { title: `Gambol ${name} scene`, ...schema });
  }
  return schemas;
}
