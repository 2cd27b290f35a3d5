// The sentences with which every job says what it kept, when it did not do all that was asked.

const MOST_NAMED = 6;

export function listOutputs(outputs: readonly { path: string }[]): string {
  const paths = outputs.map(({ path }) => path);
  if (paths.length <= MOST_NAMED) return paths.join(', ');
  return `${paths.slice(0, MOST_NAMED - 1).join(', ')} and ${paths.length - MOST_NAMED + 1} more`;
}

/** `remark` follows the names, as in ", as of epoch 3". */
export const wrote = (outputs: readonly { path: string }[], remark = ''): string =>
  outputs.length > 0 ? `Wrote ${listOutputs(outputs)}${remark}.` : '';

export const didNotWrite = (paths: readonly string[]): string =>
  paths.length > 0 ? `Did not write ${paths.join(', ')}.` : '';

/** `work` is what the job is called, such as "search". */
export const savedIn = (work: string, checkpoint: string | undefined, flags = '--resume'): string =>
  checkpoint ? `The ${work} is saved in ${checkpoint}: to go on, run the command again with ${flags}.` : '';

export const sentences = (...parts: string[]): string => parts.filter(Boolean).join(' ');
