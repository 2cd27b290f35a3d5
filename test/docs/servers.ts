// The servers that a page starts, or takes for granted. They all listen on spare loopback ports.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasRedis, printed, startRedis } from '../queue/redis-server.ts';
import { need, type Session } from './session.ts';
import { THOROUGH } from './shrink.ts';

/** Gives what the command printed by the time that it was ready. */
async function serve(session: Session, words: string[], ready: RegExp): Promise<string> {
  const child = spawn(process.execPath, [session.install.bin, ...words], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...session.variables },
  });
  session.cleanUps.push(() => child.kill('SIGKILL') && once(child, 'close'));
  let seen = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (more) => {
      seen += more;
    });
  await printed(child, ready);
  return seen;
}

export async function startStudio(session: Session, flags: string[]): Promise<string> {
  const words = ['studio', ...flags, '--host', '127.0.0.1', '--port', '0'];
  const seen = await serve(session, words, /Ctrl-C|"db"/);
  session.servers.studio = /http:\/\/127\.0\.0\.1:\d+/.exec(seen)?.[0];
  return seen;
}

/** Its flags must have been through `withOwnRedis`. */
export function startWorker(session: Session, flags: string[]): Promise<string> {
  session.servers.worker = session.servers.redis;
  return serve(session, ['worker', ...flags, ...(THOROUGH ? [] : ['--threads', '1'])], /Serving/);
}

const REDIS = /rediss?:\/\/[^\s'"`]+/g;
const SITE = /https?:\/\/[^\s'"`/]+/g;

export async function withOwnRedis(session: Session, text: string): Promise<string> {
  if (text.search(REDIS) < 0) return text;
  if (!session.servers.redis) {
    need('redis-server', hasRedis());
    const redis = await startRedis();
    session.cleanUps.push(redis.kill);
    session.servers.redis = redis.url;
  }
  return text.replace(REDIS, session.servers.redis);
}

/** Points every address in a command's word or a script at our own servers, and starts those that are missing. */
export async function withOwnServers(session: Session, given: string): Promise<string> {
  const { servers } = session;
  let text = await withOwnRedis(session, given);
  if (servers.redis && text !== given && !servers.worker) await startWorker(session, ['--queue', servers.redis]);
  if (text.search(SITE) < 0) return text;
  text = text.replaceAll('token=…', 'token=secret');
  const token = /token=(\w+)/.exec(text)?.[1];
  if (!servers.studio) await startStudio(session, token ? ['--token', token] : []);
  return text.replace(SITE, servers.studio as string);
}
