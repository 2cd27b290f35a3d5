// Damage to a checkpoint is always found. Wrong types under a right checksum, as from a faulty release, are found too,
// or else do no harm.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { type Mark, packParcel, readParcel } from '../../src/formats/storage/parcel.ts';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { bake, GambolError } from '../../src/index.node.ts';
import { Checkpoint } from '../../src/workflows/evolve/checkpoint.ts';
import { withChoices } from '../../src/workflows/evolve/choices.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { openCreature } from '../../src/workflows/open-creature.ts';
import { CheckpointFile } from '../../src/workflows/outputs/checkpoint-file.ts';
import { withSuppliedFiles } from '../../src/workflows/sources.ts';
import { optimiserOf } from '../../src/worlds/creature/search/evolution.ts';
import { lessonOf } from '../../src/worlds/creature/search/lesson.ts';
import { workspace } from '../cli/run.ts';
import { optionsFor, stateVersionOf, storedSamples, unpackSample } from '../stored/bake-samples.ts';
import { type Json, readSample, resumeTraining, resuming, sealSearch, sealTraining } from '../stored/checkpoints.ts';

const ROUNDS = process.env.THOROUGH ? 200 : 12;
const THOROUGH_BAKES = process.env.THOROUGH ? ['liquid/hybrid', 'particles/pile', 'cloth/drape'] : [];
const STRANGERS = [null, true, 'text', -1, 2 ** 40, [], [[]], {}, { $: 'Float64Array', length: 2 ** 31 }];

/** Cut short, or with one byte changed. A JSON file's last line break does not count. */
function damaged(bytes: Uint8Array, random: Random): Uint8Array {
  const at = Math.floor((bytes.length - 1) * random.uniform() ** 2);
  if (random.uniform() < 0.3) return bytes.slice(0, at);
  const bit = 1 << (random.integer() % 8);
  return bytes.map((byte, place) => (place === at ? byte ^ bit : byte));
}

/** A copy in which one part, at any depth, has another type. */
function mistyped(value: Json, random: Random): Json {
  const copy = structuredClone(value);
  const pick = <Item>(items: Item[]): Item => items[random.integer() % items.length];
  const hasParts = (part: Json) =>
    typeof part === 'object' && part && !ArrayBuffer.isView(part) && Object.keys(part).length > 0;
  let [owner, key] = [copy, pick(Object.keys(copy))];
  while (hasParts(owner[key]) && random.uniform() < 0.85) [owner, key] = [owner[key], pick(Object.keys(owner[key]))];
  owner[key] = pick(STRANGERS.filter((other) => other?.constructor !== owner[key]?.constructor));
  return copy;
}

const failureOf = (work: Promise<unknown>): Promise<unknown> =>
  work.then(
    () => undefined,
    (error) => error,
  );

async function expectRefusal(work: Promise<unknown>, round: number): Promise<void> {
  const failure = await failureOf(work);
  expect(failure, `round ${round}`).toBeInstanceOf(GambolError);
  expect(failure, `round ${round}`).toMatchObject({ code: 'bad-input', file: expect.any(String) });
}

async function expectNoCrash(work: Promise<unknown>, round: number): Promise<void> {
  const failure = await failureOf(work);
  if (failure && !(failure instanceof GambolError)) throw new Error(`round ${round}`, { cause: failure });
}

/** The first line of a bake's file, and the values of its parcels. */
async function unpacked(bytes: Buffer) {
  const header = bytes.subarray(0, bytes.indexOf('\n') + 1);
  const file = {
    size: bytes.length,
    read: async (from: number, length: number) => Uint8Array.from(bytes.subarray(from, from + length)),
  };
  const values: Json[] = [];
  for (let end: Mark = { position: header.length, checksum: 0 }; end.position < bytes.length; ) {
    const parcel: Json = await readParcel(file, end);
    values.push(parcel.value);
    end = parcel.end;
  }
  return { header, values };
}

function writeParcels(path: string, header: Uint8Array, values: Json[]): Mark {
  let end: Mark = { position: header.length, checksum: 0 };
  const chunks = values.flatMap((value) => {
    const parcel = packParcel(value, end);
    end = parcel.end;
    return parcel.chunks;
  });
  writeFileSync(path, Buffer.concat([header, ...chunks]));
  return end;
}

test.each(['liquid/flip', 'particles/learned', 'cloth/finished', ...THOROUGH_BAKES])('a bake of %s', async (label) => {
  const version = await stateVersionOf(label.split('/')[0]);
  const [sample] = storedSamples().filter((one) => `${one.kind}/${one.name}` === label && one.version === version);
  const options = { ...optionsFor(sample, workspace().path('.')), resume: true };
  const paths = [options.checkpoint, `${options.checkpoint}.frames`];
  unpackSample(sample, paths[0]);
  const files = paths.map((path) => readFileSync(path));
  const [state, frames] = await Promise.all(files.map(unpacked));
  const random = new Random(1);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, bytes] of files.entries())
      writeFileSync(paths[at], at === round % 2 ? damaged(bytes, random) : bytes);
    await expectRefusal(bake(sample.scene, options), round);

    const alter = (value: Json, turn: number): Json => (turn === round % 4 ? mistyped(value, random) : value);
    const [identity, progress] = state.values;
    const spooled = writeParcels(
      paths[1],
      frames.header,
      frames.values.map((frame, at) => (at === 1 ? alter(frame, 0) : frame)),
    );
    const { world } = alter({ world: progress.world }, 1);
    writeParcels(paths[0], state.header, [alter(identity, 2), alter({ ...progress, spooled, world }, 3)]);
    await expectNoCrash(bake(sample.scene, options), round);
  }
});

const OPTIONS = resuming();
const subject = await openCreature(nodeHost, readSample('creature.json'), OPTIONS);

/** Reads a search and breeds from it. Opening the creature and running its trials would take all the time. */
async function loadSearch(checkpoint: Json, optimizer: 'cma' | 'genetic'): Promise<void> {
  const job = { host: nodeHost, options: OPTIONS, subject, choices: { optimizer }, openQueue: async () => undefined };
  const lesson = lessonOf(subject.creature.body, withChoices(subject.scene, job.choices), {
    name: 'walk',
    turnRate: 0,
  });
  const saved = new Checkpoint(new CheckpointFile('c.json', new MemoryStorage(), 'search', () => {}), job);
  await saved.load(withSuppliedFiles(resuming(checkpoint).files, nodeHost.source)('c.json'), [lesson]);
  optimiserOf(lesson, saved.evolutionOf(lesson)).ask();
}

describe.each([
  ...(['cma', 'genetic'] as const).map((name) => ({
    name,
    resume: (checkpoint: Json) => loadSearch(checkpoint, name),
    alter: (checkpoint: Json, random: Random) => ({
      ...checkpoint,
      searches: [sealSearch(mistyped(checkpoint.searches[0], random))],
    }),
  })),
  ...['collisions', ...(process.env.THOROUGH ? ['network', 'tuner'] : [])].map((name) => ({
    name,
    resume: (checkpoint: Json) => resumeTraining(readSample(`${name}.recipe.json`), checkpoint),
    alter: (checkpoint: Json, random: Random) =>
      sealTraining({ ...checkpoint, contents: mistyped(checkpoint.contents, random) }),
  })),
])('the checkpoint of $name', ({ name, resume, alter }) => {
  const sample = readSample(`${name}.checkpoint.json`);

  test('damaged', async () => {
    const [text, random] = [JSON.stringify(sample), new Random(2)];
    // A change to the last of seventeen digits may leave a number as it was.
    const isSame = (bytes: Uint8Array): boolean => {
      try {
        return JSON.stringify(JSON.parse(new TextDecoder().decode(bytes))) === text;
      } catch {
        return false;
      }
    };
    for (let round = 0; round < 3 * ROUNDS; round++) {
      const bytes = damaged(new TextEncoder().encode(text), random);
      if (!isSame(bytes)) await expectRefusal(resume(bytes), round);
    }
  });

  test('with wrong types', async () => {
    const random = new Random(3);
    for (let round = 0; round < 3 * ROUNDS; round++)
      await expectNoCrash(resume(round % 5 ? alter(sample, random) : mistyped(sample, random)), round);
  });
});
