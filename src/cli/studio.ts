import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { DEFAULT_FILE } from '../records/target.ts';
import { type ServerOptions, startServer } from '../server/server.ts';
import { EXIT_STATUS, reportError } from './failure.ts';
import { onInterrupts } from './interrupt.ts';
import { print, printJson } from './text.ts';

interface StudioFlags extends Pick<ServerOptions, 'port' | 'host' | 'token' | 'db'> {
  open: boolean;
  json?: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** With no display, the opener would start a text browser in this terminal. */
function canOpenBrowser({ env, platform, stdin, stdout } = process): boolean {
  const display = platform in OPENERS || env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME;
  return Boolean(stdin.isTTY && stdout.isTTY && !env.CI && display);
}

function openBrowser(url: string): void {
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => console.error('No browser could be opened. Open the link yourself.'))
    .unref();
}

export async function runStudio({ port, host, token, db = DEFAULT_FILE, open, json }: StudioFlags): Promise<void> {
  token ??= process.env.GAMBOL_TOKEN || undefined;
  const server = await startServer({ port, host, token, db, onFault: reportError });
  const stopped = new Promise<NodeJS.Signals>((stop) =>
    onInterrupts(stop, () => process.exit(EXIT_STATUS.interrupted)),
  );
  const { url, networkUrl } = server;
  if (json) printJson({ kind: 'studio', url, networkUrl, port: server.port, db: resolve(db) });
  else
    print([
      `The studio is at ${url}`,
      ...(networkUrl ? [`From other machines: ${networkUrl}`] : []),
      `Its records are in ${resolve(db)}. Press Ctrl-C to stop.`,
    ]);
  if (open && !json && canOpenBrowser()) openBrowser(url);
  if ((await stopped) === 'SIGINT') process.exitCode = EXIT_STATUS.interrupted;
  await server.close();
}
