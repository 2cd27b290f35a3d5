/** How many letters must be added, dropped, changed, or swapped with a neighbour. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

const bare = (word: string): string =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** The choice that `word` is most likely a slip for, or an abbreviation of, if any is near enough. */
export function closest(word: string, choices: readonly string[]): string | undefined {
  const typed = bare(word.slice(0, 200));
  let best: string | undefined;
  let bestCost = Infinity;
  for (const choice of choices) {
    const meant = bare(choice.slice(0, 200));
    const [shorter, longer] = typed.length < meant.length ? [typed, meant] : [meant, typed];
    const edits = editDistance(typed, meant);
    const isSlip = edits <= Math.floor(longer.length / 3);
    const isPart = shorter.length >= 3 && (longer.startsWith(shorter) || longer.endsWith(shorter));
    const cost = isSlip ? edits : isPart ? 100 + edits : Infinity;
    if (cost < bestCost) [best, bestCost] = [choice, cost];
  }
  return best;
}

/** As `closest`, but strict, for places where unknown names are allowed: the word is one or two letters out. */
export function slipFor(word: string, choices: readonly string[]): string | undefined {
  const meant = word.length >= 3 && word.length <= 40 ? closest(word, choices) : undefined;
  const edits = meant ? editDistance(bare(word), bare(meant)) : 0;
  return edits > 0 && edits <= (word.length < 8 ? 1 : 2) ? meant : undefined;
}

/** The advice for a word that is none of the choices: the one that was meant, or else all of them. */
export function suggest(word: unknown, choices: readonly string[]): string {
  return guessAt(word, choices) ?? `Give one of: ${choices.map((choice) => `"${choice}"`).join(', ')}.`;
}

/** For a name that nothing has: the question that offers the one that was meant, if any is near. */
export function guessAt(name: unknown, known: readonly string[]): string | undefined {
  const near = typeof name === 'string' ? closest(name, known) : undefined;
  return near && `Did you mean ${JSON.stringify(near)}?`;
}
