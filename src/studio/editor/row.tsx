// The frame round a control: its name, unit, help and faults, and the ways to reset it or write it in another form.
import { RotateCcw, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { capital } from '../../formats/words.ts';
import { Button } from '../ui/button.tsx';
import type { Fault } from './faults.ts';
import { Input } from './inputs.tsx';
import { recast } from './schema/samples.ts';
import type { Spot } from './schema/spot.ts';
import { helpOf, nameOfForm, unitOf } from './schema/words.ts';

export interface ControlProps {
  spot: Spot;
  label: string;
  /** It is an item of a list, or of a table, and so can be removed. */
  isItem?: boolean;
}

export function Help({ id, text }: { id?: string; text: string }): JSX.Element {
  return (
    <p id={id} class="help">
      {text.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
    </p>
  );
}

export const Faults = ({ faults }: { faults: Fault[] }): JSX.Element => (
  <>
    {faults.map(({ detail }) => (
      <p key={detail} class="fault">
        {capital(detail)}
      </p>
    ))}
  </>
);

export function Clear({ spot, label, isItem }: ControlProps): JSX.Element {
  const { given, field } = spot;
  const clear = (): void => spot.set(undefined);
  const fallback = JSON.stringify(field.fallback);
  if (!isItem && (field.required || given === undefined || JSON.stringify(given) === fallback))
    return <span class="no-button" />;
  if (isItem || fallback === undefined)
    return <Button icon={X} look="quiet" label={`Remove ${label}`} onClick={clear} />;
  const hint = fallback.length > 2 || !/^[[{]/.test(fallback) ? ` to ${fallback}` : '';
  return <Button icon={RotateCcw} look="quiet" label={`Reset ${label}${hint}`} onClick={clear} />;
}

export function FormChoice({ spot, label }: ControlProps): JSX.Element | null {
  const { forms } = spot.field;
  if (forms.length < 2) return null;
  return (
    <select
      class="form-choice"
      aria-label={`Form of ${label}`}
      value={forms.indexOf(spot.form)}
      onChange={({ currentTarget }) =>
        spot.set(recast(spot.value, forms[currentTarget.selectedIndex], spot.path, spot.scene))
      }
    >
      {forms.map((form, at) => (
        <option key={at} value={at}>
          {nameOfForm(form)}
        </option>
      ))}
    </select>
  );
}

export function Row(props: ControlProps): JSX.Element {
  const { spot, label } = props;
  const id = useId();
  const unit = unitOf(spot.field);
  return (
    <div class={`control ${spot.given === undefined ? 'default' : ''}`}>
      <div class="name">
        <label for={id}>
          {label} {unit && <span class="unit">{unit}</span>}
        </label>
        <FormChoice {...props} />
      </div>
      <div class="inputs">
        <Input spot={spot} id={id} label={label} />
      </div>
      <Clear {...props} />
      <Faults faults={spot.faults} />
      <Help id={`${id}-help`} text={helpOf(spot.field)} />
    </div>
  );
}
