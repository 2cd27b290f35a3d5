// Runs every sample in the docs. README.md beside this file says how.
import { afterAll, describe, expect, type TestContext, test } from 'vitest';
import { shareBrowser } from './browser.ts';
import { installPackage } from './install.ts';
import { NOT_RUN } from './not-run.ts';
import { allPages, type Page, parsePage } from './pages.ts';
import { excuseFor, runPage, samplesOf } from './run-page.ts';
import { Lacking } from './session.ts';
import { THOROUGH } from './shrink.ts';

const install = installPackage();
const closeBrowser = shareBrowser();
afterAll(async () => {
  await closeBrowser();
  install.remove();
});

/** Gives the message of the first failure. */
async function faultIn(page: Page, { skip }: TestContext): Promise<string | undefined> {
  const fault = await runPage(install, page).catch((error: Error) => error);
  if (fault instanceof Lacking) skip(`needs ${fault.message}`);
  return fault?.message;
}

const pages = allPages().filter(({ blocks }) => blocks.length > 0);

describe('the samples run', { timeout: THOROUGH ? 4 * 3_600_000 : 300_000 }, () => {
  for (const page of pages)
    test(page.path, async (context) => {
      const fault = await faultIn(page, context);
      if (fault) expect.fail(fault);
    });
});

test('each sample that is listed as not run is still there', () => {
  const used = pages.flatMap((page) => samplesOf(page).map((sample) => excuseFor(page, sample)));
  expect(NOT_RUN.filter((excuse) => !used.includes(excuse))).toEqual([]);
});

describe('a page fails for', () => {
  const fence = (info: string, text: string): string => `\`\`\`${info}\n${text}\n\`\`\`\n`;
  const FAULTS: [name: string, markdown: string, message: RegExp][] = [
    ['a wrong flag', fence('sh', 'gambol examples\ngambol bake drop --sed 2'), /^a\.md:3: .*unknown option '--sed'/s],
    ['a wrong override', fence('sh', 'gambol bake drop --set resolutoin=8'), /resolutoin/],
    ['a wrong status', fence('sh', 'gambol examples # exits with 3'), /exited with 0, and not 3/],
    ['a file that is not written', fence('sh', 'gambol examples # writes a.glb'), /did not write a\.glb/],
    ['a glob', fence('sh', 'gambol bake drop --set size=[1,1,1]'), /"\[" specially/],
    ['a wrong route', fence('sh', 'curl http://127.0.0.1:4747/api/v1/walks'), /404/],
    ['a wrong script', fence('sh', 'npm run bench -- thread'), /no "thread"/],
    ['an unknown program', fence('sh', 'make'), /no check for "make"/],
    ['a wrong field', fence('json', '{ "version": 1, "kind": "cloth", "wnid": [1, 0, 0] }'), /wnid/],
    ['a wrong fragment', fence('json in=particles.forces', '{ "type": "gravty" }'), /gravty/],
    ['a wrong import', fence('js', "import { cook } from 'gambol';"), /export named 'cook'/],
    ['a missing import', fence('js', "await bake('drop');"), /bake is not defined/],
    ['a wrong import in a page', fence('js', "import { Screen } from 'gambol/viewer';"), /export named 'Screen'/],
    ['an error in a later frame', fence('js page', 'requestAnimationFrame(() => scene.spin());'), /spin is not a/],
    ['a wrong call in Blender', fence('python', 'import bpy\nbpy.ops.import_scene.gambol()'), /could not be found/],
    ['wrong output', fence('sh', 'gambol --version') + fence('text output', 'Gambol 1'), /is not in the output/],
    ['an unknown language', fence('lua', 'print(1)'), /no check for this block/],
    ['an indented command', 'Run:\n\n    gambol bake drop\n', /no check for this block/],
  ];
  for (const [name, markdown, message] of FAULTS)
    test(name, async (context) => expect(await faultIn(parsePage('a.md', markdown), context)).toMatch(message));
});
