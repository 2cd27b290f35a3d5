// The fields of reports that depend on the kind, and so have no types. They are taken from runs of the stored samples.
import { join } from 'node:path';
import { bake, inspect } from '../../src/index.node.ts';
import { KIND_NAMES, type KindName } from '../../src/worlds/kinds.ts';
import { root } from '../project.ts';
import { indent } from './compare.ts';

/** A kind's sample has its name, unless another gives a fuller report. */
const FULLER: Partial<Record<KindName, string>> = { table: 'solved-table', rigid: 'solved-rigid', creature: 'genome' };
const SCENES = KIND_NAMES.map((kind) => FULLER[kind] ?? kind);
const OTHERS = ['collisions.recipe', 'collisions.model', 'network.model', 'tuner.model'];
const FILES = {
  'mesh.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
};
/** These repeat a recipe, whose fields have a snapshot of their own. */
const ECHOES = ['recipe'];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function typeOf(values: unknown[], records: Record<string, unknown>[]): string {
  records.push(...values.filter(isRecord));
  const items = values.filter(Array.isArray).flat();
  const list = values.some(Array.isArray) ? (items.length > 0 ? `Array<${typeOf(items, records)}>` : 'Array') : '';
  const nameOf = (value: unknown): string =>
    Array.isArray(value) ? list : value === null ? 'null' : isRecord(value) ? '{}' : typeof value;
  return [...new Set(values.map(nameOf))].sort().join(' | ');
}

function describe(name: string, values: unknown[]): string[] {
  const records: Record<string, unknown>[] = [];
  const type = typeOf(values, records);
  const names = ECHOES.includes(name) ? [] : [...new Set(records.flatMap(Object.keys))].sort();
  const valuesOf = (field: string): unknown[] => records.filter((one) => field in one).map((one) => one[field]);
  return [`${name}: ${type}`, ...indent(names.flatMap((field) => describe(field, valuesOf(field))))];
}

export async function describeReports(): Promise<string[]> {
  const sample = (name: string): string => join(root, 'test/stored/version-1', `${name}.json`);
  const options = { outputs: [], threads: 1, onWarning() {} };
  const lines: string[] = [];
  const add = (title: string, report: object): void =>
    void lines.push(...describe(title, [JSON.parse(JSON.stringify(report))]), '');
  for (const name of SCENES) add(`bake ${name}.json`, (await bake(sample(name), options)).report);
  for (const name of [...SCENES, ...OTHERS]) add(`inspect ${name}.json`, await inspect(sample(name), options));
  for (const name of Object.keys(FILES)) add(`inspect ${name}`, await inspect(name, { ...options, files: FILES }));
  return lines;
}
