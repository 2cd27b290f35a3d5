// Numbers and reports, written for people.

import { formatBytes } from '../formats/words.ts';
import type { GoalReport, OutputReport } from '../workflows/types.ts';
import { printable } from './printable.ts';

export function formatSeconds(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export const isNested = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && (!Array.isArray(value) || value.some(isNested));

function formatValue(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => formatValue(name, item)).join(', ') : 'none';
  if (typeof value !== 'number') return String(value);
  if (/bytes$/i.test(name)) return formatBytes(value);
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
}

/** Any kind's facts as aligned lines, with nested ones indented under their names. */
export function formatFacts(facts: object): string[] {
  const entries = Object.entries(facts).filter(([, value]) => value !== undefined);
  const width = Math.max(...entries.map(([name]) => name.length));
  const section = (title: string, value: unknown): string[] =>
    isNested(value) ? [title, ...indent(formatFacts(value))] : [`${title}  ${value}`];
  return entries.flatMap(([name, value]) => {
    if (!isNested(value)) return `${name.padEnd(width)}  ${formatValue(name, value)}`;
    return Array.isArray(value)
      ? value.flatMap((item, index) => section(`${name}[${index}]`, item))
      : section(name, value);
  });
}

export const formatGoals = (goals: GoalReport[]): string[] =>
  goals.map(({ goal, met, instead }) => `${met ? 'met   ' : 'MISSED'}  ${goal}${instead ? ` (${instead})` : ''}`);

export const formatOutputs = (outputs: OutputReport[]): string[] =>
  outputs.map(
    ({ path, bytes, files }) => `Wrote ${path} (${files ? `${count(files, 'file')}, ` : ''}${formatBytes(bytes)})`,
  );

/** Rows with the same fields, as aligned columns under their names. */
export function formatTable(rows: object[]): string[] {
  if (rows.length === 0) return [];
  const lines = [
    Object.keys(rows[0]),
    ...rows.map((row) => Object.entries(row).map(([name, value]) => formatValue(name, value))),
  ];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  return lines.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

export const print = (lines: string[]): void => void process.stdout.write(`${printable(lines.join('\n'))}\n`);

export const printJson = (report: object): void => print([JSON.stringify(report)]);
