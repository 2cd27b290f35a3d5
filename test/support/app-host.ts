import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { build } from 'esbuild';
import { root } from './needs.ts';

const TYPES: Record<string, string> = { '': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

/**
 * Bundles a user's code, which may import the built package by name, and serves it as `app.js` beside an empty page and
 * `others`. There are three copies: `plain/`, `isolated/`, which has shared memory, and `bare/`, which lacks MuJoCo.
 */
export async function serveApp(contents: string, others: Record<string, string> = {}) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const files: Record<string, string | Uint8Array> = {
    '': '<!doctype html>',
    'app.js': outputFiles[0].contents,
    'mujoco.wasm': readFileSync(createRequire(import.meta.url).resolve('gambol/mujoco.wasm')),
    ...others,
  };
  const server = createServer(({ url = '' }, reply) => {
    const [, folder, name] = url.split('/');
    if (!(name in files) || (folder === 'bare' && name === 'mujoco.wasm')) return void reply.writeHead(404).end();
    if (folder === 'isolated')
      reply
        .setHeader('Cross-Origin-Opener-Policy', 'same-origin')
        .setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    reply.writeHead(200, { 'Content-Type': TYPES[extname(name)] ?? 'text/plain' }).end(files[name]);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { site: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}
