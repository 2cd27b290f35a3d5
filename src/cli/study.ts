import { type StudyName, type StudyOptions, type StudyReport, study } from '../index.node.ts';
import { type JobFlags, runJob } from './job.ts';
import { formatFacts, formatTable, isNested } from './text.ts';

const NOT_FINDINGS = ['kind', 'study', 'seconds', 'warnings', 'outputs'];

/** A row's lists, such as a histogram, are for the plot and for --json. */
const tableOf = (rows: object[]): string[] =>
  formatTable(
    rows.map((row) =>
      Object.fromEntries(Object.entries(row).filter(([, cell]) => !Array.isArray(cell) || cell.length <= 4)),
    ),
  );

const formatSection = ([name, value]: [string, unknown]): string[] =>
  Array.isArray(value) && isNested(value) ? ['', name, ...tableOf(value)] : ['', ...formatFacts({ [name]: value })];

function summarise({ rows, ...facts }: StudyReport): string[] {
  const findings = Object.entries(facts).filter(([name]) => !NOT_FINDINGS.includes(name));
  return [...tableOf(rows), ...findings.flatMap(formatSection)];
}

export const runStudy = (name: StudyName, flags: JobFlags<StudyOptions>): Promise<void> =>
  runJob(flags, { work: 'rows', run: (options) => study(name, options), summarise });
