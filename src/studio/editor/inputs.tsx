// The control for each form of value that fits in a row.
import { useSignal } from '@preact/signals';
import { FolderOpen, Minus, Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { hexOf, isColor as isColorText } from '../../core/color.ts';
import { plainMinus } from '../../formats/text.ts';
import { Button } from '../ui/button.tsx';
import { chooseFiles } from './choose-files.ts';
import { leadsTo, textsIn } from './faults.ts';
import { addToField } from './open.ts';
import type { Bounds, FormOf } from './schema/field.ts';
import type { Spot } from './schema/spot.ts';
import { isColor, namesFile, wordOf } from './schema/words.ts';
import { TextBox } from './text-box.tsx';

interface InputProps {
  spot: Spot;
  id: string;
  label: string;
}

const LONGEST_SLIDER = 1000;
const MOST_SUGGESTIONS = 60;
const AXES = ['x', 'y', 'z'];

const textOf = (value: unknown): string =>
  value === undefined ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value);

/** What is not a number is kept as text, so that the schema can say what is wrong with it. */
function numberOf(text: string): unknown {
  const number = Number(plainMinus(text).replace(/^(-?\d*),(\d{1,2}|\d{4,})$/, '$1.$2'));
  return text === '' ? undefined : Number.isFinite(number) ? number : text;
}

/** Steps in the second digit, so that the keys suit a die as they do a galaxy. */
const nudger =
  ({ min, max, whole }: Bounds) =>
  (text: string, steps: number): string => {
    const value = Number(text) || 0;
    const size = Math.abs(value) * (value * steps < 0 ? 0.999 : 1.001);
    const step = whole ? 1 : value === 0 ? 0.1 : 10 ** (Math.floor(Math.log10(size)) - 1);
    return String(Number(Math.min(Math.max(value + steps * step, min), max).toPrecision(12)));
  };

const common = ({ spot, id, label }: InputProps) => ({
  id,
  label,
  help: `${id}-help`,
  invalid: spot.faults.length > 0,
  placeholder: spot.field.required ? undefined : 'auto',
});

function NumberInput(props: InputProps & { form: FormOf<'number'> }): JSX.Element {
  const { spot, form, label } = props;
  const dragged = useSignal<number | undefined>(undefined);
  const span = form.max - form.min;
  const usual = Number(spot.field.fallback ?? form.min) - form.min;
  // A slider cannot reach a value that is a tiny share of its span.
  const slides = span <= LONGEST_SLIDER && (usual === 0 || usual >= span / 100);
  const value = dragged.value ?? spot.value;
  return (
    <>
      {slides && (
        <input
          type="range"
          class={spot.value === undefined ? 'unset' : undefined}
          aria-label={`${label} slider`}
          min={form.min}
          max={form.max}
          step={form.whole ? 1 : 10 ** Math.floor(Math.log10(span / 100))}
          value={typeof value === 'number' ? value : form.min}
          onInput={(event) => {
            dragged.value = event.currentTarget.valueAsNumber;
          }}
          onChange={(event) => {
            spot.set(event.currentTarget.valueAsNumber);
            dragged.value = undefined;
          }}
        />
      )}
      <TextBox
        {...common(props)}
        text={textOf(value)}
        nudge={nudger(form)}
        onCommit={(text) => spot.set(numberOf(text))}
      />
    </>
  );
}

function VectorInput(props: InputProps & { form: FormOf<'vector'> }): JSX.Element {
  const { spot, form, id, label } = props;
  const parts: unknown[] = Array.isArray(spot.value) ? spot.value : Array(form.length ?? 3).fill(undefined);
  const blank = Math.max(0, form.item.min);
  const setPart = (at: number, part: unknown): void => {
    if (Array.isArray(spot.given)) spot.doc.set([...spot.path, at], part ?? blank);
    else spot.set(parts.map((old, other) => (other === at ? part : old) ?? (form.item.min >= 0 ? part : 0) ?? blank));
  };
  return (
    <>
      <div class="vector" style={{ '--columns': Math.min(parts.length, 4) || 1 }}>
        {parts.map((part, at) => (
          <TextBox
            key={at}
            {...common(props)}
            id={at === 0 ? id : undefined}
            label={`${label} ${(parts.length <= 3 && AXES[at]) || at}`}
            invalid={spot.faults.some(({ path }) => leadsTo(path, [...spot.path, at]))}
            text={textOf(part)}
            nudge={nudger(form.item)}
            onCommit={(text) => setPart(at, numberOf(text))}
          />
        ))}
      </div>
      {form.grows && Array.isArray(spot.value) && (
        <>
          <Button icon={Minus} look="quiet" label={`Shorten ${label}`} onClick={() => spot.set(parts.slice(0, -1))} />
          <Button
            icon={Plus}
            look="quiet"
            label={`Lengthen ${label}`}
            onClick={() => spot.set([...parts, parts.at(-1) ?? blank])}
          />
        </>
      )}
    </>
  );
}

function TextInput(props: InputProps & { form: FormOf<'text'> }): JSX.Element {
  const { spot, form, id, label } = props;
  const name = spot.path.at(-1);
  const isFile = namesFile(name, spot.field);
  const text = textOf(spot.value);
  const suggestions = useSignal<string[]>([]);
  const suggest = (): void => {
    const names = [...textsIn(spot.scene)].filter(([, path]) => path.at(-1) === 'name').map(([other]) => other);
    const offered = isFile ? Object.keys(spot.doc.files.peek()) : name === 'name' || isColor(name) ? [] : names;
    suggestions.value = [...new Set(offered)].slice(0, MOST_SUGGESTIONS);
  };
  const commit = (now: string): void => spot.set(form.numeric && /^\d+$/.test(now) ? Number(now) : now || undefined);
  return (
    <div class="text-input" onFocusIn={suggest}>
      {isColor(name) && (
        <input
          type="color"
          class={text ? undefined : 'unset'}
          aria-label={`${label} picker`}
          value={isColorText(text) ? hexOf(text).slice(0, 7) : '#8a8f98'}
          onChange={(event) => spot.set(event.currentTarget.value + (isColorText(text) ? hexOf(text).slice(7) : ''))}
        />
      )}
      <TextBox {...common(props)} text={text} list={`${id}-list`} onCommit={commit} />
      <datalist id={`${id}-list`}>
        {suggestions.value.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
      {isFile && (
        <Button
          icon={FolderOpen}
          label={`Choose a file for ${label}`}
          onClick={() => chooseFiles((picked) => addToField(spot.doc, picked, spot.set))}
        />
      )}
    </div>
  );
}

function ChoiceInput({ spot, form, id, label }: InputProps & { form: FormOf<'choice'> }): JSX.Element {
  const at = form.values.indexOf(spot.value);
  const canBeUnset = !spot.field.required && spot.field.fallback === undefined;
  return (
    <select
      id={id}
      aria-label={label}
      aria-describedby={`${id}-help`}
      aria-invalid={spot.faults.length > 0}
      value={at < 0 ? '' : wordOf(spot.value)}
      onChange={(event) => spot.set(form.values.find((value) => wordOf(value) === event.currentTarget.value))}
    >
      {(at < 0 || canBeUnset) && (
        <option value="">{at < 0 && spot.value !== undefined ? textOf(spot.value) : 'auto'}</option>
      )}
      {form.values.map(wordOf).map((word) => (
        <option key={word} value={word}>
          {word}
        </option>
      ))}
    </select>
  );
}

export function Input(props: InputProps): JSX.Element | null {
  const { spot, id, label } = props;
  const { form } = spot;
  if (form.type === 'number') return <NumberInput {...props} form={form} />;
  if (form.type === 'vector') return <VectorInput {...props} form={form} />;
  if (form.type === 'text') return <TextInput {...props} form={form} />;
  if (form.type === 'choice') return <ChoiceInput {...props} form={form} />;
  if (form.type !== 'flag') return null;
  return (
    <input
      id={id}
      type="checkbox"
      aria-label={label}
      aria-describedby={`${id}-help`}
      checked={spot.value === true}
      onChange={(event) => spot.set(event.currentTarget.checked)}
    />
  );
}
