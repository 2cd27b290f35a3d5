// The fields of all that a user writes: scenes, recipes, fitness files and the settings of studies.
import { STUDIES } from '../../src/workflows/study/study.ts';
import { fitnessFile } from '../../src/worlds/creature/schema.ts';
import { recipeSchemas, sceneSchemas } from '../json-schemas.ts';
import { describeField, inputSchemaOf } from './schema.ts';

export async function describeFields(): Promise<string[]> {
  const schemas = new Map([...(await sceneSchemas()), ...(await recipeSchemas())]);
  schemas.set('fitness', inputSchemaOf(fitnessFile));
  for (const [name, load] of STUDIES) schemas.set(`study ${name}`, inputSchemaOf((await load()).settings));
  return [...schemas].flatMap(([name, schema]) => [...describeField(name, schema), '']);
}
