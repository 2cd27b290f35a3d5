import { queueAddress } from '../jobs/queue/address.ts';
import { describeRelease } from '../jobs/queue/protocol.ts';
import { startQueueWorker } from '../jobs/queue/worker.ts';
import { nodeHost, threadEntry } from '../workflows/node-host.ts';
import { releaseOf } from '../workflows/node-release.ts';
import { chooseThreads } from '../workflows/open-scene.ts';
import { EXIT_STATUS } from './failure.ts';
import { onInterrupts } from './interrupt.ts';
import { count, print, printJson } from './text.ts';

interface WorkerFlags {
  queue: string;
  threads?: number;
  json?: boolean;
}

export async function runWorker(flags: WorkerFlags): Promise<void> {
  const address = queueAddress(flags.queue);
  const threads = chooseThreads(nodeHost, flags.threads);
  const release = releaseOf(threadEntry());
  const say = (message: string): void => console.error(message);
  const worker = await startQueueWorker({ address, threads, startWorker: nodeHost.startWorker, say }, release);
  await new Promise((stop) => {
    onInterrupts(stop, () => process.exit(EXIT_STATUS.interrupted));
    say(
      `Serving ${address.name} on ${count(threads, 'thread')}, as ${describeRelease(release)}. Press Ctrl-C to stop.`,
    );
  });
  say('Finishing the jobs in hand. Press Ctrl-C again to leave them to other workers.');
  await worker.stop();
  const { jobs, evaluations } = worker.done;
  if (flags.json) printJson({ kind: 'worker', queue: address.name, ...release, threads, jobs, evaluations });
  else print([`Did ${count(evaluations, 'evaluation')} in ${count(jobs, 'job')}.`]);
  // If Redis went away meanwhile, BullMQ would wait for it for ever.
  process.stdout.write('', () => process.exit());
}
