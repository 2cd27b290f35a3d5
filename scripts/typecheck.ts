// Checks the TypeScript, and each folder of AssemblyScript kernels under its own tsconfig.json.
import { compile, listFiles } from './project.ts';

const kernels = listFiles('src').filter((path) => path.endsWith('/tsconfig.json'));
for (const project of ['tsconfig.json', ...kernels.map((path) => `src/${path}`)])
  if (!compile(project, '--noEmit')) process.exitCode = 1;
