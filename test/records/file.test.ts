import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import Database from 'libsql';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { APPLICATION_ID, MIGRATIONS } from '../../src/records/store/migrations.ts';
import { openDatabase } from '../../src/records/store/open.ts';
import { openStore, type Store } from '../../src/records/store/store.ts';
import { root } from '../support/needs.ts';
import { FIRST_PAGE, scratch, storeAt } from './support.ts';

function copyOfVersion(version: number): string {
  const file = join(scratch(), 'old.db');
  copyFileSync(join(root, `test/records/version-${version}.db`), file);
  return file;
}

test('a file of version 1 opens, with all that it holds', async () => {
  const store = await storeAt(copyOfVersion(1));
  expect((await store.families.list(FIRST_PAGE)).items).toMatchObject([
    { species: 'dog', action: 'walk', runs: 2, generations: 4, bestFitness: 3 },
  ]);
  expect((await store.generations.get(4)).genome).toBe('a\0b');
  const { scene, files } = await store.generations.creature(3);
  expect(scene).toMatchObject({ seed: 7, genomes: [{ genes: { stride: 3 } }] });
  expect(new TextDecoder().decode(files['dog.glb'])).toBe('glTF');
  expect((await store.curves({ points: 2, limit: 9, runId: [1] })).series[0].points.at(-1)?.fitness).toBe(3);
  expect((await store.generations.create({ familyId: 1, number: 2, fitness: 9, genome: '' })).id).toBe(5);
});

test('a file of version 3, that of the first release, opens with all that it holds', async () => {
  const file = copyOfVersion(3);
  const store = await storeAt(file);
  expect((await store.families.list(FIRST_PAGE)).items).toMatchObject([
    { id: 1, species: 'dog', action: 'walk', runs: 2, generations: 4, bestFitness: 3, bestGenerationId: 3 },
    { id: 2, species: 'żmija', action: 'crawl', runs: 1, generations: 0, bestFitness: null },
  ]);
  const character = createHash('sha256').update('glTF').digest('hex');
  expect((await store.runs.list(FIRST_PAGE)).items).toMatchObject([
    { id: 1, label: 'seed 7', character, generations: 3, createdAt: '2026-01-02T03:04:05.000Z' },
    { id: 2, label: '', character: null, generations: 1 },
    { id: 3, label: 'empty', generations: 0 },
  ]);
  expect((await store.generations.list(FIRST_PAGE)).items).toMatchObject([
    ...[1, 2, 3].map((id) => ({ id, runId: 1, number: id, fitness: id, meanFitness: id / 2 })),
    { id: 4, runId: 2, number: 1, fitness: -0.5, meanFitness: null },
  ]);
  expect((await store.generations.get(4)).genome).toBe('a\0b');
  const { scene, files } = await store.generations.creature(3);
  expect(scene).toMatchObject({ seed: 7, genomes: [{ genes: { stride: 3 } }] });
  expect(new TextDecoder().decode(files['dog.glb'])).toBe('glTF');
  expect((await store.curves({ points: 2, limit: 9, runId: [1] })).series[0].points.at(-1)?.fitness).toBe(3);
  expect((await store.runs.create({ species: 'dog', action: 'walk', key: 'first' })).id).toBe(1);
  expect(await store.earlierOf({ search: 'a search', resumesAfter: 3 })).toHaveLength(3);
  // Generation 5 was deleted, and its id is not used again.
  expect((await store.generations.create({ familyId: 1, number: 2, fitness: 9, genome: '' })).id).toBe(6);
  const db = await openDatabase(file);
  expect(db.all('select hash from uploads')).toEqual([{ hash: character }]);
  db.close();
});

test('there is a sample of the present version', () => {
  const header = readFileSync(copyOfVersion(MIGRATIONS.length));
  expect(header.readUInt32BE(60)).toBe(MIGRATIONS.length);
});

test('migrations run once, all or none', async () => {
  const file = copyOfVersion(1);
  const added = 'alter table species add column note text';
  await expect(openDatabase(file, { migrations: [...MIGRATIONS, added, 'nonsense'] })).rejects.toThrow();
  for (const _ of [1, 2]) {
    const db = await openDatabase(file, { migrations: [...MIGRATIONS, added] });
    expect(db.all('select name, note from species')).toEqual([{ name: 'dog', note: null }]);
    db.close();
  }
  await expect(openStore(file)).rejects.toThrow(/old\.db: .*a later release/);
});

const made = (sql: string) => (file: string) => {
  const db = new Database(file);
  db.exec(sql);
  db.close();
};

test.each([
  ['text', (file: string) => writeFileSync(file, 'Dear diary\n'.repeat(100)), 'not a file of'],
  ['one byte', (file: string) => writeFileSync(file, 'x'), 'not a file of'],
  ["another program's database", made('pragma journal_mode = wal; create table species (id)'), 'not a file of'],
  ["a later release's", made(`pragma application_id = ${APPLICATION_ID}; pragma user_version = 99`), 'version 99'],
])('%s is refused by name, and left untouched', async (_, make, message) => {
  const folder = scratch();
  const file = join(folder, 'other.db');
  make(file);
  const before = readFileSync(file);
  await expect(openStore(file)).rejects.toMatchObject({
    code: 'bad-input',
    file,
    detail: expect.stringContaining(message),
  });
  expect([readdirSync(folder), readFileSync(file).equals(before)]).toEqual([['other.db'], true]);
});

describe('processes', () => {
  let script: string;
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'gambol-'));
    script = join(folder, 'writer.mjs');
    const libsql = pathToFileURL(createRequire(import.meta.url).resolve('libsql')).href;
    await build({
      entryPoints: [join(root, 'test/records/writer.ts')],
      outfile: script,
      bundle: true,
      format: 'esm',
      platform: 'node',
      alias: { libsql },
      external: [libsql],
    });
    return () => rmSync(folder, { recursive: true });
  });

  async function writer(file: string, name: string, count: number) {
    const child = spawn(process.execPath, [script, file, name, String(count)], { stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = once(child, 'close');
    await once(child.stdout, 'data');
    let printed = '';
    child.stdout.on('data', (text) => {
      printed += text;
    });
    const acknowledged = () => printed.split('\n').slice(0, -1);
    return { child, ended, acknowledged };
  }

  async function genomesIn(store: Store): Promise<string[]> {
    const genomes = [];
    for await (const slice of store.generations.scan({})) genomes.push(...slice.map(({ genome }) => genome));
    return genomes;
  }

  test('eight writers that all create the file lose nothing', async () => {
    const file = join(scratch(), 'new', 'a.db');
    const writers = await Promise.all([...'abcdefgh'].map((name) => writer(file, name, 25)));
    for (const { child } of writers) child.stdin.end();
    expect(await Promise.all(writers.map(async ({ ended }) => (await ended)[0]))).toEqual(Array(8).fill(0));
    const store = await storeAt(file);
    expect(new Set(await genomesIn(store)).size).toBe(200);
    expect((await store.families.list(FIRST_PAGE)).items).toMatchObject([{ runs: 9, generations: 200 }]);
  });

  test('every acknowledged record survives kill -9', async () => {
    const file = join(scratch(), 'a.db');
    const promised = [];
    for (const name of 'ab') {
      const { child, ended, acknowledged } = await writer(file, name, Infinity);
      child.stdin.end();
      await vi.waitUntil(() => acknowledged().length > 30, { timeout: 120_000, interval: 5 });
      child.kill('SIGKILL');
      await ended;
      promised.push(...acknowledged().map((number) => `${name} ${number}`));
    }
    const store = await storeAt(file);
    const genomes = await genomesIn(store);
    expect(genomes).toEqual(expect.arrayContaining(promised));
    expect((await store.families.get(1)).generations).toBe(genomes.length);
  });
});
