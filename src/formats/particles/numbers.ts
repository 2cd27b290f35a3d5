import { faultAt, plainMinus, quote } from '../text.ts';

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Such as 1,234 or 1.234, where the mark may be decimal or may set off thousands. */
const DOUBTFUL = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,\s'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/;

/** Also reads decimal commas, marks between thousands, and Fortran's 1.5D-03 and 1.5-103. NaN if it is no number. */
export function parseNumber(cell: string): number {
  if (PLAIN.test(cell)) return Number(cell);
  const signed = plainMinus(cell);
  const mark = DOUBTFUL.test(signed) ? undefined : GROUPED.exec(signed)?.[1];
  const text = (mark ? signed.replaceAll(mark, '') : signed)
    .replace(',', '.')
    .replace(/[dq]/i, 'e')
    .replace(/(\.\d+)([+-]\d{3})$/, '$1e$2');
  return PLAIN.test(text) ? Number(text) : Number.NaN;
}

export const isNumber = (cell: string): boolean => !Number.isNaN(parseNumber(cell));

/** Reads the numbers of one file, and watches that they agree on their decimal mark. */
export class NumberReader {
  /** How many numbers have each mark where it can only be decimal. */
  private readonly votes: Record<string, number> = { '.': 0, ',': 0 };
  private readonly doubtful = new Map<string, { cell: string; line: number }>();

  read(cell: string, line: number, column: string): number {
    const value = parseNumber(cell);
    if (cell === '') throw faultAt(line, `${column} is empty. Give it a number.`);
    if (!Number.isFinite(value))
      throw faultAt(line, `${column} is ${quote(cell)}. Give a finite number, with no unit.`);
    const mark = cell[Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','))];
    if (!mark) return value;
    if (DOUBTFUL.test(plainMinus(cell))) this.doubtful.set(mark, this.doubtful.get(mark) ?? { cell, line });
    else if (cell.indexOf(mark) === cell.lastIndexOf(mark)) this.votes[mark]++;
    return value;
  }

  /** Refuses a number whose mark may set off thousands, when nothing shows that it does not. */
  check(commasMayBeDecimal: boolean): void {
    for (const [mark, { cell, line }] of this.doubtful) {
      const unlikely = mark === ',' && !commasMayBeDecimal && this.votes[mark] === 0;
      if (unlikely || this.votes[mark === ',' ? '.' : ','] > this.votes[mark])
        throw faultAt(
          line,
          `${quote(cell)} could be ${parseNumber(cell)} or ${plainMinus(cell).replace(mark, '')}. ` +
            'Save the file with one decimal mark throughout, and no marks between thousands.',
        );
    }
  }
}
