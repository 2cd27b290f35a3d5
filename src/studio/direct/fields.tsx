// The small controls of the bench's goals and strips.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { toDigits } from '../../formats/words.ts';
import { isSame } from './changes.ts';

export interface Choice<Value = unknown> {
  text: string;
  value: Value;
}

interface PickerProps<Value> {
  label: string;
  choices: Choice<Value>[];
  value: Value;
  /** The text of a value that is none of the choices. */
  otherwise?: string;
  onChange(value: Value): void;
}

export function Picker<Value>({ label, choices, value, otherwise, onChange }: PickerProps<Value>): JSX.Element {
  const at = choices.findIndex((choice) => isSame(choice.value, value));
  return (
    <select
      aria-label={label}
      title={at < 0 ? otherwise : undefined}
      value={at}
      onChange={(event) => onChange(choices[Number(event.currentTarget.value)].value)}
    >
      {at < 0 && (
        <option value={-1} disabled>
          {otherwise ?? String(value)}
        </option>
      )}
      {choices.map(({ text }, index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface FigureProps {
  label: string;
  /** What is seen before it, if not its label. */
  lead?: string;
  unit?: string;
  value: number;
  /** How far an arrow key moves it. */
  step: number;
  min?: number;
  max?: number;
  isWhole?: boolean;
  onChange(value: number): void;
}

/** A number. One that is out of range is brought within it, and what is no number is put back. */
export function Figure({ label, lead = label, unit, value, step, ...rest }: FigureProps): JSX.Element {
  const { min = -1e9, max = 1e9, isWhole, onChange } = rest;
  const shown = String(toDigits(value, 6));
  const field = useRef<HTMLInputElement>(null);
  // Were it set at every drawing, news from a worker would wipe out what is being typed.
  useLayoutEffect(() => {
    (field.current as HTMLInputElement).value = shown;
  }, [shown]);
  const settle = (input: HTMLInputElement, given: number): void => {
    input.value = shown;
    if (!Number.isFinite(given)) return;
    onChange(Math.min(max, Math.max(min, isWhole ? Math.round(given) : toDigits(given, 12))));
  };
  return (
    <label class="direct-figure">
      {lead}
      <input
        type="number"
        step="any"
        aria-label={label}
        ref={field}
        onChange={({ currentTarget }) => settle(currentTarget, currentTarget.valueAsNumber)}
        onKeyDown={(event) => {
          const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
          if (!sign) return;
          event.preventDefault();
          settle(event.currentTarget, value + sign * step * (event.shiftKey ? 10 : 1));
        }}
      />
      {unit}
    </label>
  );
}

/** A round number that is between a tenth of this length and the whole of it. */
export const gridBelow = (length: number): number => 10 ** Math.floor(Math.log10(length));

export const snapped = (value: number, grid: number): number => toDigits(Math.round(value / grid) * grid, 12) + 0;
