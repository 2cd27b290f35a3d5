// Creating, renaming and deleting. What the server is sure to refuse is refused here first, since a browser logs each
// refusal as an error.
import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { counted } from '../../formats/words.ts';
import type { Family, Generation, Named, Run } from '../../records/types.ts';
import { ask } from './dialog.tsx';
import { NAMES, type NameKind, useNames } from './filters.tsx';
import { amend, LONGEST_NAME } from './place.ts';
import { client } from './server.ts';
import { familyName } from './words.ts';

function TextField(props: { label: string; name: string; value?: string; list?: string }): JSX.Element {
  const { label, name, value, list } = props;
  return (
    <label class="field">
      {label}
      <input name={name} defaultValue={value} list={list} maxLength={LONGEST_NAME} autocomplete="off" />
    </label>
  );
}

function NameField({ kind, value }: { kind: NameKind; value?: string }): JSX.Element {
  const list = useId();
  return (
    <>
      <TextField label={NAMES[kind].title} name={kind} value={value} list={list} />
      <datalist id={list}>
        {useNames(kind)?.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </>
  );
}

async function find(kind: NameKind, name: string): Promise<Named | undefined> {
  if (name === '') throw new Error(`The ${kind} has no name. Give it one.`);
  return (await NAMES[kind].table.list({ name })).items[0];
}

/** Creates one, or renames this one. */
export function editName(kind: NameKind, old?: Named): void {
  const { table } = NAMES[kind];
  ask({
    title: old ? `Rename “${old.name}”` : `New ${kind}`,
    verb: old ? 'Rename' : 'Create',
    fields: <TextField label="Name" name="name" value={old?.name} />,
    async submit(field) {
      const name = field('name');
      const other = await find(kind, name);
      if (other && other.id !== old?.id) throw new Error(`Another ${kind} is named “${name}”. Give another name.`);
      await (old ? table.update(old.id, { name }) : table.create({ name }));
    },
  });
}

/** Creates one, or gives this one another species or action. */
export function editFamily(old?: Family): void {
  ask({
    title: old ? `Rename “${familyName(old)}”` : 'New family',
    verb: old ? 'Rename' : 'Create',
    fields: (
      <>
        <NameField kind="species" value={old?.species} />
        <NameField kind="action" value={old?.action} />
        <p class="muted">A species or an action that is new is created too.</p>
      </>
    ),
    async submit(field) {
      const [species, action] = [await find('species', field('species')), await find('action', field('action'))];
      const speciesId = (species ?? (await client.species.create({ name: field('species') }))).id;
      const actionId = (action ?? (await client.actions.create({ name: field('action') }))).id;
      const [other] = (await client.families.list({ speciesId: [speciesId], actionId: [actionId] })).items;
      if (other && other.id !== old?.id)
        throw new Error(`There is already a family “${familyName(other)}”. Give another species or action.`);
      const family = { speciesId, actionId };
      await (old ? client.families.update(old.id, family) : client.families.create(family));
    },
  });
}

type Deletable = Pick<typeof client.runs, 'delete'>;

/** `dependants` are the counts of what refers to it, each with its noun. */
function askToDelete(what: string, table: Deletable, id: number, ...dependants: Parameters<typeof counted>[]): void {
  const held = dependants.flatMap((one) => (one[0] > 0 ? counted(...one) : [])).join(' and ');
  ask({
    title: `Delete ${what}?`,
    verb: 'Delete',
    look: 'danger',
    fields: (
      <>
        <p class="muted">This cannot be undone.</p>
        {held && (
          <label class="row">
            <input type="checkbox" name="cascade" />
            Also delete its {held}
          </label>
        )}
      </>
    ),
    async submit(field) {
      const cascade = field('cascade') !== '';
      if (held && !cascade) throw new Error(`It cannot be deleted while it has ${held}. Tick the box to delete all.`);
      // The generation on show may be about to go.
      amend({ generation: undefined });
      await table.delete(id, { cascade });
    },
  });
}

export const deleteName = (kind: NameKind, { id, name, families, generations }: Named): void =>
  askToDelete(`“${name}”`, NAMES[kind].table, id, [families, 'family', 'families'], [generations, 'generation']);

export const deleteFamily = ({ id, runs, generations, ...names }: Family): void =>
  askToDelete(`“${familyName(names)}”`, client.families, id, [runs, 'run'], [generations, 'generation']);

export const deleteRun = ({ id, generations, ...names }: Run): void =>
  askToDelete(`run ${id} of “${familyName(names)}”`, client.runs, id, [generations, 'generation']);

export const deleteGeneration = ({ id, number, ...names }: Generation): void =>
  askToDelete(`generation ${number} of “${familyName(names)}”`, client.generations, id);
