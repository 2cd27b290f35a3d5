import { mkdtempSync, rmSync } from 'node:fs';
import { type IncomingHttpHeaders, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { recordsClient } from '../../src/records/client.ts';
import { openStore } from '../../src/records/store/store.ts';
import { type ServerOptions, startServer } from '../../src/server/server.ts';
import { REVISION } from '../../src/worlds/creature/exercise.ts';
import { chainsOf } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';

export const NASTY = `<img src=x onerror=alert(1)>'); drop table species; --`;
export const GLB = new TextEncoder().encode('glTF and so on');
export const FIRST_PAGE = { sort: 'id', order: 'asc', limit: 1000, offset: 0 } as const;

/** A folder that goes when the test ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gambol #récords?'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function storeAt(file = join(scratch(), 'a.db')) {
  const store = await openStore(file);
  onTestFinished(store.close);
  return store;
}

interface Sent {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export async function studio(options: ServerOptions = {}) {
  const server = await startServer({ port: 0, db: join(scratch(), 'a.db'), pages: scratch(), ...options });
  onTestFinished(server.close);

  /** Unlike `fetch`, it sends any path, any header, and a body with a GET. */
  const send = (path: string, { method = 'GET', headers = {}, body }: Sent = {}) =>
    new Promise<{ status?: number; headers: IncomingHttpHeaders; text: string; json: ReturnType<typeof JSON.parse> }>(
      (resolve, reject) => {
        const sized = body !== undefined && !headers['transfer-encoding'];
        const all = { ...(sized && { 'content-length': Buffer.byteLength(body) }), ...headers };
        request({ host: '127.0.0.1', port: server.port, path, method, headers: all, agent: false }, async (reply) => {
          const content = await text(reply);
          const json = reply.headers['content-type']?.includes('json') ? JSON.parse(content) : undefined;
          resolve({ status: reply.statusCode, headers: reply.headers, text: content, json });
        })
          .on('error', reject)
          .end(body);
      },
    );
  return { ...server, client: recordsClient(server.url), send };
}

export const entries = (count: number, fitness = (number: number) => number) =>
  Array.from({ length: count }, (_, at) => ({ number: at + 1, fitness: fitness(at + 1), genome: `genome ${at + 1}` }));

/** With few bones and a coarse skin, it is much quicker to animate than a built-in character. */
export const wormGlb = (): Promise<Uint8Array> => glbOf(chainsOf('worm'));

/** A scene that is quick to prove: its 30 real seconds are few steps for a giant. */
export const GIANT = { seed: 7, body: { metersPerUnit: 1000 }, search: { runSeconds: 0.5, population: 4 } };

/** A generation as `evolve` stores it, with the genes that a search starts from. */
export function wormGenome(number: number) {
  const facts = { character: 'worm', controller: 'plan', generation: number, fitness: 1, revision: REVISION };
  return { number, fitness: 1, genome: JSON.stringify({ ...facts, action: { name: 'crawl' }, genes: {} }) };
}
