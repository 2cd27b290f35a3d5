// Draws the gallery's pictures, which are committed: `npx tsx scripts/build-thumbnails.ts [EXAMPLE…]`.
// With no names it draws those that are missing.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { isModelKind } from '../src/core/trained.ts';
import { bake } from '../src/index.node.ts';
import { listExamples } from '../src/workflows/examples.ts';
import { findBrowser } from '../src/workflows/render/find-browser.ts';
import { launchBrowser } from '../src/workflows/render/launch-browser.ts';
import { root } from './project.ts';

const FOLDER = join(root, 'src', 'studio', 'gallery', 'thumbnails');

/** The time, in seconds, at which an example is best seen. */
const MOMENTS: Record<string, number> = {
  bowling: 2.6,
  'dam-break': 0.6,
  dice: 2,
  'dice-set': 2,
  drop: 0.45,
  flag: 0.5,
  fountain: 1.2,
  'galaxy-collision': 4.5,
  'hard-sphere-gas': 0.3,
  'learned-discs': 40,
  'melting-crystal': 3,
  plinko: 1.2,
  'pool-break': 0.8,
  'solar-system': 12,
  'sorted-balls': 2.5,
  'spring-blob': 0.5,
  steps: 1.5,
  tablecloth: 2.2,
  'three-pockets': 0.6,
  'wave-tank': 2,
};
const USUAL_MOMENT = 1;

/** The take's last frame, drawn at twice the size for smooth edges. */
const PAGE = `
  import { loadModel } from './src/viewer/load.ts';
  import { Easel } from './src/workflows/render/page/easel.ts';
  import { filmOf } from './src/workflows/render/page/record.ts';
  import { createSurface } from './src/workflows/render/page/recorder.ts';
  globalThis.draw = async (base64) => {
    const model = await loadModel(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
    for (const clip of model.clips) if (clip.facts) clip.facts.action = '';
    const film = filmOf(new Easel(model), 960, 600, ['webm']);
    const surface = createSurface(480, 300);
    surface.drawImage(film.draw(film.cutFor('webm').frames.at(-1)), 0, 0, 480, 300);
    const picture = await surface.canvas.convertToBlob({ type: 'image/webp', quality: 0.85 });
    return [...new Uint8Array(await picture.arrayBuffer())];
  };`;

function writeIndex(): void {
  // Sorted without their endings, which is the order that the linter wants.
  const names = readdirSync(FOLDER)
    .flatMap((file) => /(.*)\.webp$/.exec(file)?.[1] ?? [])
    .sort();
  const lines = [
    '// Written by scripts/build-thumbnails.ts.',
    ...names.map((name, at) => `import picture${at} from './${name}.webp';`),
    '\nexport const THUMBNAILS: ReadonlyMap<string, string> = new Map([',
    ...names.map((name, at) => `  ['${name}', picture${at}],`),
    ']);\n',
  ];
  writeFileSync(join(FOLDER, 'index.ts'), lines.join('\n'));
}

const pathOf = (name: string): string => join(FOLDER, `${name}.webp`);
const asked = process.argv.slice(2);
const examples = listExamples().filter(({ name, kind }) =>
  asked.length > 0 ? asked.includes(name) : !isModelKind(kind) && !existsSync(pathOf(name)),
);

mkdirSync(FOLDER, { recursive: true });
writeIndex();
const { outputFiles } = await build({
  stdin: { contents: PAGE, resolveDir: root },
  bundle: true,
  write: false,
  logLevel: 'error',
});
const browser = await launchBrowser(findBrowser());
try {
  for (const { name, kind } of examples) {
    const duration = MOMENTS[name] ?? USUAL_MOMENT;
    // Only the last frame is drawn, so a liquid needs few surfaces, and cloth no loop.
    const savings = { liquid: { fps: 4 / duration }, cloth: { loop: false } }[kind];
    const options = { overrides: { duration, ...savings }, outputs: ['take.glb'], inMemory: true, threads: 1 };
    const { files } = await bake(name, options);
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    const take = Buffer.from(files.get('take.glb') as Uint8Array).toString('base64');
    const bytes = await page.evaluate<number[], string>((glb) => Reflect.get(globalThis, 'draw')(glb), take);
    await page.close();
    writeFileSync(pathOf(name), Uint8Array.from(bytes));
    writeIndex();
    console.log(`${name}: ${bytes.length} bytes`);
  }
} finally {
  await browser.close();
}
