import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { formatBytes } from '../src/formats/words.ts';
import { type RecordsClient, recordsClient } from '../src/records/client.ts';
import { Families } from '../src/records/store/families.ts';
import { Names } from '../src/records/store/names.ts';
import { openDatabase } from '../src/records/store/open.ts';
import { Runs } from '../src/records/store/runs.ts';
import { refreshSummaries } from '../src/records/store/summaries.ts';
import { startServer } from '../src/server/server.ts';
import { type Bench, median, show } from './measure.ts';

const GENERATIONS = 1_000_000;
const TARGET_MS = 100;
const GENOME = 'g'.repeat(300);

const SHAPES = [
  { families: 1, runs: 1 },
  { families: 10, runs: 1 },
  { families: 1000, runs: 4 },
];

const chosen = { familyId: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] };
const span = { minNumber: 20, maxNumber: 3900 };
const wide = { minNumber: 20, maxNumber: 90_000 };
const best = { sort: 'bestFitness', order: 'desc' } as const;
const fittest = { sort: 'fitness', order: 'desc' } as const;

/** What the dashboard asks. */
const QUERIES: Record<string, (client: RecordsClient) => Promise<unknown>> = {
  'Curves of ten families': (client) => client.curves({ ...chosen, points: 500 }),
  'The same, zoomed in': (client) => client.curves({ ...chosen, ...span, points: 500 }),
  'Species by best fitness': (client) => client.species.list(best),
  'Families by newest run': (client) => client.families.list({ sort: 'lastRunId', order: 'desc' }),
  'The newest generations': (client) => client.generations.list({ order: 'desc' }),
  "Ten families' fittest generations": (client) => client.generations.list({ ...chosen, ...fittest }),
  'The same, of numbers up to 90,000': (client) => client.generations.list({ ...chosen, ...fittest, ...wide }),
  'The middle page of all, by fitness': (client) => client.generations.list({ ...fittest, offset: GENERATIONS / 2 }),
  'Writing one generation': (client) =>
    client.generations.create({ familyId: 1, number: 1, fitness: 0, genome: GENOME }),
};

/** A run whose fitness rises ever more slowly, with a little noise. */
const INSERT_RUN = `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < :length)
  insert into generations (family_id, run_id, number, fitness, created_at)
  select :familyId, :runId, n, 10.0 * n / (n + 100) + (n * 7919 + :runId * 104729) % 1000 / 1e5, 0 from numbers`;

/** In one transaction, and with SQL making the rows: through the API it would take minutes. */
async function fill(file: string, shape: (typeof SHAPES)[number]): Promise<void> {
  const db = await openDatabase(file);
  db.exec('pragma journal_mode = off; pragma synchronous = off');
  const [species, actions] = [new Names(db, 'species'), new Names(db, 'action')];
  const [families, runs] = [new Families(db), new Runs(db)];
  const length = GENERATIONS / (shape.families * shape.runs);
  const numbers = Array.from({ length }, (_, at) => at + 1);
  await db.write(() => {
    for (let at = 0; at < shape.families * shape.runs; at++) {
      const family = at % shape.families;
      const familyId = families.ensure({
        speciesId: species.ensure(`species ${family >> 2}`),
        actionId: actions.ensure(`action ${family & 3}`),
      });
      const owner = { familyId, runId: runs.insert(familyId, {}) };
      db.run(INSERT_RUN, { ...owner, length });
      refreshSummaries(db, owner, numbers, length);
    }
    db.run('insert into genomes select id, :genome from generations', { genome: GENOME });
  });
  db.close();
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function unpagedList(url: string): Promise<void> {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const before = process.memoryUsage.rss();
  let [bytes, peak] = [0, before];
  const count = new WritableStream<Uint8Array>({
    write(chunk) {
      bytes += chunk.length;
      peak = Math.max(peak, process.memoryUsage.rss());
    },
  });
  delay.enable();
  const time = await millisecondsOf(async () => (await fetch(`${url}php/generation/get.php`)).body?.pipeTo(count));
  delay.disable();
  show('The unpaged PHP list', `${formatBytes(bytes)} in ${(time / 1000).toFixed(1)} s`);
  show('  longest that it held the server', `${Math.round(delay.max / 1e6)} ms`);
  show('  growth in memory', formatBytes(peak - before));
}

async function measure(db: string, runs: number, isLast: boolean): Promise<void> {
  const server = await startServer({ port: 0, db });
  try {
    const client = recordsClient(server.url);
    for (const [label, query] of Object.entries(QUERIES)) {
      const times = [];
      for (let run = 0; run < runs; run++) times.push(await millisecondsOf(() => query(client)));
      show(label, `${median(times).toFixed(1)} ms`, { text: `< ${TARGET_MS} ms`, met: median(times) < TARGET_MS });
    }
    if (isLast) await unpagedList(server.url);
  } finally {
    await server.close();
  }
}

export async function records({ runs, scratch }: Bench): Promise<void> {
  for (const shape of SHAPES) {
    const db = join(scratch, `records-${shape.families}.db`);
    const time = await millisecondsOf(() => fill(db, shape));
    const size = `${formatBytes(statSync(db).size)} in ${Math.round(time / 1000)} s`;
    show(`Families: ${shape.families}, runs in each: ${shape.runs}`, size);
    await measure(db, runs, shape === SHAPES.at(-1));
    rmSync(db);
  }
}
