import { exitStatusOf, reportError } from './failure.ts';
import { createProgram } from './program.ts';

// A reader that has gone, as after `| head`, must not cost a bake its outputs.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode ||= 1;
  });

try {
  await createProgram().parseAsync();
} catch (error) {
  reportError(error);
  process.exitCode = exitStatusOf(error);
}
