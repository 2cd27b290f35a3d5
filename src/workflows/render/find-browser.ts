import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { GambolError } from '../../core/errors.ts';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'microsoft-edge-stable',
  'msedge',
  'chromium-headless-shell',
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(command: string): string[] {
  const file = process.platform === 'win32' && !command.endsWith('.exe') ? `${command}.exe` : command;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, file));
}

/** Where installers put a browser without adding it to PATH. */
function installPlaces(): string[] {
  const within = (folders: (string | undefined)[], programs: string[]): string[] =>
    programs.flatMap((program) => folders.flatMap((folder) => (folder ? [join(folder, program)] : [])));
  switch (process.platform) {
    case 'darwin':
      return within(
        ['/Applications', join(homedir(), 'Applications')],
        ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) => `${name}.app/Contents/MacOS/${name}`),
      );
    case 'win32':
      return within(
        [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA],
        [
          'Google/Chrome/Application/chrome.exe',
          'Chromium/Application/chrome.exe',
          'Microsoft/Edge/Application/msedge.exe',
        ],
      );
    default:
      return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/snap/bin/chromium'];
  }
}

/**
 * The path of the user's Chrome, Edge or Chromium: the one that `GAMBOL_BROWSER` names, or else the first on PATH or in
 * a usual place. Throws a `GambolError` if there is none.
 */
export function findBrowser(): string {
  const named = process.env.GAMBOL_BROWSER;
  const candidates = named ? [resolve(named), ...onPath(named)] : [...COMMANDS.flatMap(onPath), ...installPlaces()];
  const found = candidates.find(isProgram);
  if (found) return found;
  const cause = named
    ? `GAMBOL_BROWSER is "${named}", which is not a program. Set it to the browser's path, or unset it.`
    : 'none was found. Install one (on Debian: apt install chromium), or set GAMBOL_BROWSER to its path.';
  throw new GambolError('failed', `Pictures and video need Chrome, Edge or Chromium, and ${cause}`);
}
