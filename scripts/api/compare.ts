// A snapshot is an outline: each line is a promise, about whatever the less indented lines above it name.

interface Changes {
  added: string[];
  /** Promises that no longer hold as they were written. */
  broken: string[];
}

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export const oneOf = (values: readonly unknown[]): string => values.map((value) => JSON.stringify(value)).join(' | ');

const CHOICES = /"[^"]*"(?: \| "[^"]*")*/g;

/** Each of a line's `"a" | "b"` is a promise of its own, so that a further choice is an addition. */
function promisesIn(outline: string): Map<string, string> {
  const promises = new Map<string, string>();
  const above: string[] = [];
  for (const line of outline.split(/\r?\n/).filter((line) => line.trim() !== '')) {
    above.length = line.search(/\S/) / 2;
    const whole = [...above, line.trim()].join(' › ');
    const shape = [...above, line.trim().replace(CHOICES, '…')].join(' › ');
    promises.set(shape, whole);
    for (const [at, choices] of (line.match(CHOICES) ?? []).entries())
      for (const choice of choices.split(' | ')) promises.set(`${shape} ${at} ${choice}`, whole);
    above.push(line.trim().replace(/: .*/, ''));
  }
  return promises;
}

export function compare(promised: string, actual: string): Changes {
  const [before, after] = [promisesIn(promised), promisesIn(actual)];
  const onlyIn = (these: Map<string, string>, those: Map<string, string>): string[] => [
    ...new Set([...these].filter(([key]) => !those.has(key)).map(([, line]) => line)),
  ];
  return { added: onlyIn(after, before), broken: onlyIn(before, after) };
}

/** What a maintainer should do about the changes. Empty if there are none. */
export function advise(file: string, { added, broken }: Changes): string {
  const lines = [...broken.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n');
  if (broken.length > 0)
    return `${file}: the lines marked - were promised to users, and have been removed or changed.\n${lines}
Put them back, and add anything new beside them: see docs/compatibility.md.
Only if no program that worked can notice the change, run "npm run api -- --force", and say why in the commit.`;
  if (added.length === 0) return '';
  return `${file}: these are new.\n${lines}
If they are meant to be public for good, run "npm run api", and commit the snapshot.`;
}
