import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vitest/config';
import { BaseSequencer, type ProjectConfig, type TestSpecification } from 'vitest/node';

const SOURCE = fileURLToPath(new URL('src/', import.meta.url)).replaceAll('\\', '/');

/**
 * These get a process each, since they replace a module or a global, load a GPU driver, or take gigabytes. The rest
 * share one process a core, so that MuJoCo, the characters and the product's code are loaded and optimised once.
 */
const ALONE = [
  'test/docs/samples.test.ts',
  'test/gpu/*.test.ts',
  'test/evolve/evolve.test.ts',
  'test/compute/high-addresses.test.ts',
  'test/studio/creature-pace.test.ts',
];

// Most of the tests' browsers live for seconds, and Debian's headless shell starts in half the time.
if (!process.env.GAMBOL_BROWSER && spawnSync('chromium-headless-shell', ['--version']).status === 0)
  process.env.GAMBOL_BROWSER = 'chromium-headless-shell';
// Loading extra certificates doubles the start-up of every Node process, and no test uses TLS.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Files that may take long, however small they are. */
const SLOW = /test\/(cli|creature|determinism|direct|library|liquid|queue|records|studio|viewer)\//;

/** Leaves the quick files to the end, so that no core waits long for another. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const turn = ({ project, moduleId }: TestSpecification): number =>
      project.config.isolate ? 0 : SLOW.test(moduleId) ? 1 : 2;
    return (await super.sort(files)).sort((a, b) => turn(a) - turn(b));
  }
}

/**
 * Vitest reads an imported name through a getter at each use, which makes a simulation's inner loops half as slow
 * again. This has modules read each name once, as they load, so they must not import each other in a circle.
 */
const bindImports: Plugin = {
  name: 'bind-imports',
  enforce: 'post',
  transform(code, id) {
    if (!id.startsWith(SOURCE)) return;
    const bind = (_: string, names: string, from: string, at: number): string =>
      `import * as $${at} from ${from}; const {${names.replaceAll(' as ', ': ')}} = $${at};`;
    return { code: code.replace(/^import \{([^}]+)\} from ("\.[^"]+");/gm, bind), map: null };
  },
};

const project = (test: ProjectConfig) => ({
  plugins: [bindImports],
  test: {
    // Simulations make many short-lived vectors, and a larger nursery is swept less often.
    execArgv: ['--max-semi-space-size=64'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    unstubEnvs: true,
    ...test,
  },
});

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two cores is half of the machine.
    maxWorkers: '100%',
    sequence: { sequencer: SlowFirst },
    projects: [
      project({ name: 'alone', include: ALONE }),
      project({ name: 'together', include: ['test/**/*.test.ts'], exclude: ALONE, isolate: false }),
    ],
  },
});
