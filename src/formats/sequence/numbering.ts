// The names of a sequence's files.

/** Splits a path at its frame number: `####` or `%04d` in the file's name, or else a new `_0000` at its end. */
export function numbering(path: string, frames: number): { before: string; digits: number; after: string } {
  const marked = /^(.*?)(#+|%(\d?\d?)d)([^/\\#]*)$/s.exec(path);
  if (marked) {
    const [, before, mark, width, after] = marked;
    return { before, digits: width === undefined ? mark.length : Math.max(1, Number(width)), after };
  }
  const dot = path.lastIndexOf('.');
  return { before: `${path.slice(0, dot)}_`, digits: Math.max(4, String(frames - 1).length), after: path.slice(dot) };
}

/** The files of the sequence at `path` that `other` may be, going by the numbers in its name. Other outputs have none. */
export function framesLike(path: string, other: string): string[] {
  if (!/\.(obj|ply)$/i.test(path)) return [];
  const { before, digits, after } = numbering(path, 1);
  const runs = other.replace(/^.*[/\\]/s, '').match(/\d+/g) ?? [];
  // The sequence's own name may put digits on either side of the number.
  const [ahead, behind] = [/\d*$/.exec(before), /^\d*/.exec(after)].map((found) => found?.[0].length ?? 0);
  const numbers = runs.map((run) => run.slice(ahead, run.length - behind));
  return numbers.filter(({ length }) => length >= digits).map((number) => before + number + after);
}
