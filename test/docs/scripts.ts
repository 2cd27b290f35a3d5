// Runs `js` and `ts` blocks.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { transform } from 'esbuild';
import { vi } from 'vitest';
import { runInPage } from './browser.ts';
import { withImports } from './imports.ts';
import { withOwnServers } from './servers.ts';
import { runInProcess, type Session } from './session.ts';
import { shrinkOptions } from './shrink.ts';

const PAGE_CODE =
  /from '(three|gambol\/(viewer|player|live))|\b(THREE|GLTFLoader|canvas|renderer|document|gltf|mixer|clip)\b[.(),]/;

/** Gives what the script logged. */
export async function runScript(session: Session, script: string, inPage = PAGE_CODE.test(script)): Promise<string> {
  const whole = withImports(session.imports, script);
  // An import that is not used must still exist.
  const tsconfigRaw = { compilerOptions: { verbatimModuleSyntax: true } };
  const code = await withOwnServers(session, (await transform(whole, { loader: 'ts', tsconfigRaw })).code);
  if (inPage) return runInPage(session, code);
  vi.stubGlobal('shrinkOptions', shrinkOptions);
  writeFileSync('.sample.js', code);
  const { stdout, stderr } = await runInProcess(session, resolve('.sample.js'));
  return stdout + stderr;
}
