import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { root } from '../support/needs.ts';

export const STUDIO = join(root, 'dist', 'studio');
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** Serves the static build from a subfolder, as a file host would. */
export async function serveStudio(folder = STUDIO) {
  const server = createServer(({ url = '' }, reply) => {
    const path = join(folder, new URL(url, 'http://host').pathname.replace(/^\/site\/?$/, '/site/index.html').slice(6));
    if (!url.startsWith('/site/') || !existsSync(path) || !statSync(path).isFile())
      return void reply.writeHead(404).end();
    reply
      .writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' })
      .end(readFileSync(path));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { site: `http://127.0.0.1:${(server.address() as AddressInfo).port}/site/`, close: () => server.close() };
}
