// Checks blocks of JSON, files of text, and output that a page shows.
import { readFileSync, writeFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { runLine } from './commands.ts';
import { SCENES } from './fixtures.ts';
import type { Session } from './session.ts';

type Fields = Record<string, unknown>;

/** A block may hold bare fields, as they would stand inside a scene. */
function fieldsOf(text: string): Fields {
  const errors: ParseError[] = [];
  const fields = parse(text.trimStart().startsWith('"') ? `{${text}}` : text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error(`It is not JSON: ${printParseErrorCode(errors[0].error)}.`);
  return fields;
}

/** `place` is a kind, and perhaps one of its lists. */
function merge({ scene }: Session, fragment: Fields, place: string | undefined): Fields {
  const [kind, list] = place?.split('.') ?? [];
  const base = kind === undefined ? scene : SCENES[kind];
  if (!base) throw new Error(`Say what this is a part of, with in=${Object.keys(SCENES).join(', in=')}.`);
  return { ...base, ...(list ? { [list]: [...((base[list] ?? []) as unknown[]), fragment] } : fragment) };
}

export async function checkJson(session: Session, text: string, name?: string, place?: string): Promise<void> {
  const fields = fieldsOf(text);
  const file = name ?? '.sample.json';
  const whole = 'kind' in fields;
  writeFileSync(file, whole ? text : JSON.stringify(merge(session, fields, place)));
  if (fields.kind === 'fitness') return runLine(session, `gambol evolve fox.glb --fitness '${file}' --no-output`);
  await runLine(session, `gambol inspect '${file}'`);
  if (whole) session.scene = fields;
}

const patternOf = (line: string): RegExp =>
  RegExp(
    line
      .trim()
      .split(/(…|-?\d[\d.,]*(?<![.,])(?:e[-+]?\d+)?|\s+)/)
      .map((part, at) => {
        if (at % 2 === 0) return part.replace(/[^\w]/g, '\\$&');
        return part === '…' ? '.*' : part.trim() ? '-?\\d[\\d.,e+-]*' : '\\s+';
      })
      .join(''),
  );

/** Each line must be there, in order. Numbers may differ, since the work is shrunk. */
export function checkOutput(session: Session, shown: string, file?: string): void {
  const actual = file ? readFileSync(file, 'utf8') : session.printed;
  let rest = actual;
  for (const line of shown.split('\n').filter((line) => line.trim() && line.trim() !== '…')) {
    const match = patternOf(line).exec(rest);
    if (!match) throw new Error(`"${line}" is not in the output:\n${actual.slice(0, 3000)}`);
    rest = rest.slice(match.index + match[0].length);
  }
}
