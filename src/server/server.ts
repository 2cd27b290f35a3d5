import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { badInput, GambolError } from '../core/errors.ts';
import { openStore } from '../records/store/store.ts';
import { DEFAULT_FILE } from '../records/target.ts';
import { createApp } from './app.ts';
import { isLoopback } from './guard.ts';

const DEFAULT_PORT = 4747;
/** How long a request that is under way may take to end, once the server is closing. */
const CLOSING_MS = 1000;
/** Room for a query string of a few thousand ids. */
const MOST_HEADER_BYTES = 2 ** 17;

export interface ServerOptions {
  /** 0 picks a free one. */
  port?: number;
  host?: string;
  token?: string;
  db?: string;
  /** The folder of the studio's files. Default: the package's. */
  pages?: string;
  onFault?(error: Error): void;
}

interface StudioServer {
  /** The link to open, with the token if there is one. */
  url: string;
  /** The link for other machines, when it listens on every address. */
  networkUrl?: string;
  port: number;
  close(): Promise<void>;
}

const packagedPages = (): string =>
  join(dirname(createRequire(import.meta.url).resolve('gambol/package.json')), 'dist', 'studio');

function checkAccess(host: string, token: string | undefined): void {
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw badInput('must be printable ASCII with no spaces, and not empty. Give another.', { place: '--token' });
  if (token === undefined && !isLoopback(host))
    throw badInput(
      `other machines could reach "${host}", so it needs a token. Add --token SECRET, or set GAMBOL_TOKEN.`,
      { place: '--host' },
    );
}

async function listen(server: Server, port: number, host: string): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), 'listening');
    return server.address() as AddressInfo;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const another = 'give another with --port, where 0 picks a free one.';
    if (code === 'EADDRINUSE')
      throw new GambolError('failed', `port ${port} is in use, perhaps by another studio. Stop that, or ${another}`);
    if (code === 'EACCES') throw new GambolError('failed', `this user may not listen on port ${port}, so ${another}`);
    throw badInput(`"${host}" is not an address of this machine (${message}). Give one, or 0.0.0.0 for all.`, {
      place: '--host',
    });
  }
}

function linksTo({ address, port }: AddressInfo, token: string | undefined): Pick<StudioServer, 'url' | 'networkUrl'> {
  const query = token === undefined ? '' : `?token=${encodeURIComponent(token)}`;
  const link = (host: string): string => `http://${host.includes(':') ? `[${host}]` : host}:${port}/${query}`;
  const everywhere = address === '0.0.0.0' || address === '::';
  return everywhere ? { url: link('127.0.0.1'), networkUrl: link(hostname()) } : { url: link(address) };
}

/** Serves the studio and the records. */
export async function startServer(options: ServerOptions = {}): Promise<StudioServer> {
  const { port = DEFAULT_PORT, host = '127.0.0.1', token, db = DEFAULT_FILE } = options;
  const { pages = packagedPages(), onFault = console.error } = options;
  checkAccess(host, token);
  const store = await openStore(db);
  const app = createApp(store, { pages, token, onFault });
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ maxHeaderSize: MOST_HEADER_BYTES }, listener);
  const address = await listen(server, port, host).catch((error) => {
    store.close();
    throw error;
  });
  return {
    ...linksTo(address, token),
    port: address.port,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), CLOSING_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(timer);
      store.close();
    },
  };
}
