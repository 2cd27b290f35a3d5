// Checks the TypeScript, and each folder of AssemblyScript kernels under its own tsconfig.json.
import { dirname } from 'node:path/posix';
import { compile, listFiles } from './project.ts';

const folders = new Set(listFiles('src').map((path) => dirname(path)));
const kernels = [...folders].filter((folder) => folder.endsWith('/kernels'));
for (const project of ['tsconfig.json', ...kernels.map((folder) => `src/${folder}/tsconfig.json`)])
  if (!compile(project, '--noEmit')) process.exitCode = 1;
