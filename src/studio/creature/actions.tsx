// The controls for the scene's `actions`.
import { Plus, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { capital } from '../../formats/words.ts';
import { ACTIONS, type Action, type ActionName, clipStem } from '../../worlds/creature/schema.ts';
import { Button } from '../ui/button.tsx';
import { isPositive, NumberBox } from './fields.tsx';
import { actionsOf, sceneOf } from './stamp.ts';
import type { Workshop } from './workshop.ts';

const briefly = ({ turnRate, ...rest }: Action): unknown =>
  turnRate !== 0 ? { ...rest, turnRate } : (rest.speed ?? rest.clip) === undefined ? rest.name : rest;

export function actionsIn({ doc }: Workshop): Action[] {
  return doc.draft.value ? actionsOf(sceneOf(doc.draft.value)) : [];
}

const write = ({ doc }: Workshop, actions: Action[]): void => doc.set(['actions'], actions.map(briefly));

/** Those that the body can do, and that would not share their clips' names with one of `others`. */
function openActions({ fitting }: Workshop, others: Action[]): ActionName[] {
  const abilities = fitting.shown.value?.facts.actions;
  return ACTIONS.filter((name) => abilities?.[name].possible !== false && !others.map(clipStem).includes(name));
}

export function ActionSelect({ workshop, at, label }: { workshop: Workshop; at: number; label: string }): JSX.Element {
  const actions = actionsIn(workshop);
  const open = openActions(workshop, actions.toSpliced(at, 1));
  const abilities = workshop.fitting.shown.value?.facts.actions;
  return (
    <select
      aria-label={label}
      value={actions[at].name}
      onChange={({ currentTarget }) =>
        write(workshop, actions.with(at, { name: currentTarget.value as ActionName, turnRate: 0 }))
      }
    >
      {ACTIONS.map((name) => {
        const ability = abilities?.[name];
        const reason = ability?.possible === false ? ability.reason : undefined;
        return (
          <option key={name} value={name} title={reason} disabled={!open.includes(name) && name !== actions[at].name}>
            {capital(name)}
          </option>
        );
      })}
    </select>
  );
}

export function Actions({ workshop }: { workshop: Workshop }): JSX.Element {
  const actions = actionsIn(workshop);
  const [next] = openActions(workshop, actions);
  const row = (action: Action, at: number): JSX.Element => {
    const ability = workshop.fitting.shown.value?.facts.actions[action.name];
    const travels = action.name !== 'sit' && action.name !== 'idle';
    const change = (part: Partial<Action>): void => write(workshop, actions.with(at, { ...action, ...part }));
    const stem = clipStem(action);
    return (
      <div key={at}>
        <ActionSelect workshop={workshop} at={at} label={`Action ${at + 1}`} />
        {travels && (
          <>
            <NumberBox
              label={`Speed of ${stem}`}
              value={action.speed}
              placeholder={ability?.possible ? String(ability.speed) : undefined}
              allows={isPositive}
              onChange={(speed) => change({ speed })}
            />
            <NumberBox
              label={`Turn of ${stem}`}
              value={action.turnRate || undefined}
              placeholder="0"
              onChange={(turnRate = 0) => change({ turnRate })}
            />
          </>
        )}
        {actions.length > 1 && (
          <Button
            icon={Trash2}
            look="quiet"
            label={`Remove ${stem}`}
            onClick={() => write(workshop, actions.toSpliced(at, 1))}
          />
        )}
      </div>
    );
  };
  return (
    <section class="creature-actions" aria-label="Actions">
      <div class="muted" aria-hidden>
        <span>Action</span>
        <span>Speed, m/s</span>
        <span>Turn left, °/s</span>
      </div>
      {actions.map(row)}
      {next && (
        <Button icon={Plus} look="quiet" onClick={() => write(workshop, [...actions, { name: next, turnRate: 0 }])}>
          Add an action
        </Button>
      )}
    </section>
  );
}
