import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { characterGlb } from '../../src/formats/characters/index.ts';
import { type EvolveOptions, type EvolveReport, evolve } from '../../src/index.node.ts';
import { recordsClient } from '../../src/records/client.ts';
import { workspace } from '../cli/run.ts';
import { GIANT, storeAt, wormGenome, wormGlb } from './support.ts';

/** The proof lasts 30 real seconds, which are few steps for a giant. */
const TINY = { 'search.population': 4, 'search.runSeconds': 0.5, 'body.metersPerUnit': 1000 };

async function startStudio(space: ReturnType<typeof workspace>) {
  const started = space.start('studio', '--port', '0', '--json');
  const { url } = JSON.parse((await once(started.child.stdout, 'data'))[0]);
  return { ...started, url, client: recordsClient(url) };
}

test('a run is kept while its studio refuses it, arrives whole on a resume, and is exported elsewhere', async () => {
  const remote = workspace({ GAMBOL_TOKEN: 'secret' });
  const { url, client, child, ended } = await startStudio(remote);
  const space = workspace();
  const [worm, db] = [space.path('worm.glb'), space.path('kept.db')];
  writeFileSync(worm, await characterGlb('inchworm'));
  /** Stops after a generation, as Ctrl-C would. */
  function evolveUntil(last: number, options: EvolveOptions): Promise<EvolveReport> {
    const stop = new AbortController();
    return evolve(worm, {
      ...options,
      db,
      overrides: TINY,
      threads: 1,
      outputs: [space.path('a.glb')],
      signal: stop.signal,
      onGeneration: ({ generation }) => generation === last && stop.abort(),
      onWarning() {},
    })
      .catch((error) => error.partial)
      .then(({ report }) => report);
  }

  const first = await evolveUntil(2, { record: `${url}-wrong` });
  expect(first).toMatchObject({ records: db, warnings: [expect.stringContaining('needs its token')] });
  const second = await evolveUntil(3, { record: url, resume: true });
  expect(second).toMatchObject({ records: client.home, warnings: [] });
  const { items } = await client.generations.list({ sort: 'number' });
  const rows = items.map(({ number, fitness, meanFitness }) => ({
    generation: number,
    best: fitness,
    mean: meanFitness,
  }));
  expect(rows).toEqual(second.actions[0].history);
  expect((await client.runs.list()).items).toMatchObject([{ species: 'worm', action: 'walk', generations: 3 }]);

  rmSync(worm);
  const from = ['--from', String(items[2].id), '--record', client.home, '--generations', '0', '--threads', '1'];
  const { outputs } = await remote.report('evolve', ...from, '-o', 'b.glb', '-o', 'b.json');
  expect(remote.read('b.glb').equals(space.read('a.glb'))).toBe(true);
  expect(outputs[2].path).toBe(JSON.parse(remote.read('b.json').toString()).character);

  const again = await remote.run('studio', '--port', new URL(url).port);
  expect([again.status, again.stderr]).toEqual([1, expect.stringMatching(/port \d+ is in use/)]);
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(remote.list().filter((name) => name.startsWith('gambol'))).toEqual(['gambol.db']);
});

test('what a studio has acknowledged to eight clients at once survives its kill -9', async () => {
  const space = workspace();
  const { url, client, child, ended } = await startStudio(space);
  const { familyId } = await client.runs.create({ species: 'dog', action: 'walk' });
  const acknowledged: string[] = [];
  async function write(name: string): Promise<void> {
    for (let number = 0; ; number++) {
      const genome = `${name} ${number}`;
      const row = { family_id: familyId, generation_number: number, fitness_score: 1, muscle_genome: genome };
      const post = { method: 'POST', body: JSON.stringify(row) };
      const reply = await fetch(`${url}php/generation/new.php`, post).catch(() => undefined);
      if (!reply) return;
      expect(reply.status).toBe(200);
      acknowledged.push(genome);
    }
  }
  const writers = Promise.all([...'abcdefgh'].map(write));
  await vi.waitUntil(() => acknowledged.length > 80, { timeout: 120_000, interval: 5 });
  child.kill('SIGKILL');
  await Promise.all([writers, ended]);

  const kept = [];
  for await (const slice of (await storeAt(space.path('gambol.db'))).generations.scan({})) kept.push(...slice);
  expect(kept.map(({ genome }) => genome)).toEqual(expect.arrayContaining(acknowledged));
});

test('a stored character cannot have a file of this machine put into an export', async () => {
  const space = workspace();
  const secret = Buffer.from('\x89PNG a private picture', 'latin1');
  writeFileSync(space.path('private.png'), secret);
  const glb = Buffer.from(await wormGlb());
  const end = 20 + glb.readUInt32LE(12);
  const images = ['private.png', '../private.png', space.path('private.png')].map((uri) => ({ uri }));
  const json = Buffer.from(JSON.stringify({ ...JSON.parse(glb.toString('utf8', 20, end)), images }));
  const padded = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
  const character = Buffer.concat([glb.subarray(0, 20), padded, glb.subarray(end)]);
  character.writeUInt32LE(character.length, 8);
  character.writeUInt32LE(padded.length, 12);

  const store = await storeAt(space.path('gambol.db'));
  const { hash } = await store.characters.add(character);
  const run = await store.runs.create({ species: 'worm', action: 'crawl', character: hash, scene: GIANT });
  await store.runs.append(run.id, [wormGenome(1)]);
  await space.run('evolve', '--from', '1', '--generations', '0', '--threads', '1');
  expect(space.read('worm-from-1.glb').includes(secret)).toBe(false);
});

test.each([
  [[], 'name a character'],
  [['--from', '1'], 'gambol.db: there are no records'],
  [['dog', '--record', 'runs.db'], 'use --db'],
])('evolve %j exits with 2', async (args, message) => {
  const space = workspace();
  const { status, stderr } = await space.run('evolve', ...args);
  expect([status, stderr, space.list()]).toEqual([2, expect.stringContaining(message), ['small.json']]);
});
