// What the controls call things. All of it comes from the schemas' names and descriptions.
import { childOf, isRecord } from '../../../formats/json/path.ts';
import { capital, counted } from '../../../formats/words.ts';
import { type Field, type Form, isNested } from './field.ts';

const SPELLINGS: Record<string, string> = {
  fps: 'frame rate',
  cfl: 'CFL',
  color: 'colour',
  center: 'centre',
  meters: 'metres',
};

/** `flipRatio` is "Flip ratio". */
export function labelOf(name: string): string {
  const words = name
    .split(/(?=[A-Z])/)
    .map((word) => childOf(SPELLINGS, word.toLowerCase()) ?? word.toLowerCase())
    .join(' ');
  return capital(words);
}

const UNITS: [phrase: RegExp, unit: string][] = [
  [/\bin (m\/s²|metres a second squared)/i, 'm/s²'],
  [/\bin (m\/s|metres a second)/i, 'm/s'],
  [/\bin m³\/s/i, 'm³/s'],
  [/\bin (kg\/m³|kilograms a cubic metre)/i, 'kg/m³'],
  [/\bin kg\/m²/i, 'kg/m²'],
  [/\bin kilograms/i, 'kg'],
  [/\bin radians a second/i, 'rad/s'],
  [/\bin degrees a second/i, '°/s'],
  [/\bin degrees/i, '°'],
  [/\bin newton metres/i, 'N·m'],
  [/\bin 1\/s/i, '1/s'],
  [/\bin metres/i, 'm'],
  [/\bin seconds|^Seconds|the seconds that/i, 's'],
  [/^Frames a second/, 'fps'],
];

export const unitOf = ({ help }: Field): string | undefined => UNITS.find(([phrase]) => phrase.test(help))?.[1];

/** Its description, unless that only gives the unit. */
export const helpOf = ({ help }: Field): string =>
  UNITS.some(([phrase]) => help.replace(phrase, '') === '.') ? '' : help;

export const isColor = (name: unknown): boolean => /colou?r$/i.test(String(name));

export const namesFile = (name: unknown, { help }: Field): boolean =>
  /^(file|model|texture|character|fitness)$/.test(String(name)) && /\bfile\b/.test(help);

export function nameOfForm(form: Form): string {
  if (form.type === 'group') return form.tag ? String(form.tag[1]) : 'settings';
  if (form.type === 'vector') return 'for each axis';
  return { number: 'number', text: 'name', flag: 'on or off', choice: 'choice', list: 'list', table: 'names' }[
    form.type
  ];
}

export const wordOf = (value: unknown): string => (value === null ? 'null' : String(value));

/** A few words that tell an item of a list from the others. */
export function summaryOf(form: Form, value: unknown): string {
  if (Array.isArray(value)) return counted(value.length, 'item');
  if (!isRecord(value)) return '';
  const parts = Object.entries(value).flatMap(([name, inner]) => {
    const field = form.type === 'group' ? (childOf(form.fields, name) as Field | undefined) : undefined;
    if (isColor(name)) return [];
    if (typeof inner === 'string') return inner.slice(0, 40);
    if (typeof inner !== 'object' || inner === null) return `${labelOf(name).toLowerCase()} ${inner}`;
    return isRecord(inner) && field?.fallback === undefined && field?.forms.every(isNested) ? name : [];
  });
  return (parts.length > 0 ? parts : Object.values(value).map((inner) => JSON.stringify(inner)))
    .slice(0, 2)
    .join(' · ');
}
