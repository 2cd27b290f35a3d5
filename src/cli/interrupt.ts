import { abandonUnfinishedFiles } from '../workflows/node-unfinished.ts';
import { EXIT_STATUS } from './failure.ts';
import type { Status } from './status.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on by the parent. */
const ECHO_MS = 200;

/** Hears the first Ctrl-C, and each later one. Gives the function that stops listening. */
export function onInterrupts(first: (signal: NodeJS.Signals) => void, again: () => void): () => void {
  let firstAt: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      first(signal);
    } else if (performance.now() - firstAt > ECHO_MS) again();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  return () => {
    for (const name of SIGNALS) process.off(name, onSignal);
  };
}

/** Runs a job that winds down at the first Ctrl-C. The second quits at once, and leaves no unfinished file. */
export async function interruptible<Result>(
  status: Status,
  job: (signal: AbortSignal) => Promise<Result>,
  work: string,
): Promise<Result> {
  const controller = new AbortController();
  const stopListening = onInterrupts(
    () => {
      status.say(`Stopping, and saving the ${work} so far. Press Ctrl-C again to quit without them.`);
      controller.abort();
    },
    () => {
      status.say('Quit. Unfinished outputs were removed.');
      void abandonUnfinishedFiles().then(() => process.exit(EXIT_STATUS.interrupted));
    },
  );
  try {
    return await job(controller.signal);
  } finally {
    status.clear();
    // After an interrupt the handlers stay, or a late echo would kill the process before it says what it kept.
    if (!controller.signal.aborted) stopListening();
  }
}
