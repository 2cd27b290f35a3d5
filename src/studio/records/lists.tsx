// The tables of species, actions and families.
import { Pencil, Play, Plus, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { inFull } from '../../formats/words.ts';
import type { Family, Named } from '../../records/types.ts';
import { Button } from '../ui/button.tsx';
import { deleteFamily, deleteName, editFamily, editName } from './edits.tsx';
import { FamilyFilters, familyFilter, NAMES, type NameKind, SearchBox } from './filters.tsx';
import { useRecords } from './following.ts';
import { linkTo, place } from './place.ts';
import { client } from './server.ts';
import { type Column, pagingOf, Table } from './table.tsx';
import { familyName, fitnessText } from './words.ts';

const ROWS = 25;

export function GenerationLink({ id, fitness }: { id: number; fitness: number }): JSX.Element {
  return (
    <a class="play" href={linkTo({ ...place.value, generation: id })} title="Show this genome">
      {fitnessText(fitness)}
      <Play size={12} aria-hidden />
    </a>
  );
}

const TALLY: Column<Named | Family, 'generations' | 'bestFitness'>[] = [
  { title: 'Generations', sort: 'generations', kind: 'number', minor: true, cell: (row) => inFull(row.generations) },
  {
    title: 'Best fitness',
    sort: 'bestFitness',
    kind: 'number',
    cell: ({ bestGenerationId: id, bestFitness: fitness }) =>
      id === null || fitness === null ? '–' : <GenerationLink id={id} fitness={fitness} />,
  },
];

const ID: Column<{ id: number }, 'id'> = { title: 'Id', sort: 'id', kind: 'number', minor: true, cell: ({ id }) => id };

function Tools({ name, onRename, onDelete }: { name: string; onRename(): void; onDelete(): void }): JSX.Element {
  return (
    <>
      <Button icon={Pencil} look="quiet" label={`Rename ${name}`} onClick={onRename} />
      <Button icon={Trash2} look="quiet" label={`Delete ${name}`} onClick={onDelete} />
    </>
  );
}

const nameColumns = (kind: NameKind): Column<Named, 'id' | 'name' | 'families' | 'generations' | 'bestFitness'>[] => [
  ID,
  { title: 'Name', sort: 'name', cell: ({ id, name }) => <a href={linkTo({ view: 'fitness', [kind]: id })}>{name}</a> },
  {
    title: 'Families',
    sort: 'families',
    kind: 'number',
    minor: true,
    cell: ({ id, families }) => <a href={linkTo({ view: 'families', [kind]: id })}>{inFull(families)}</a>,
  },
  ...TALLY,
  {
    title: 'Tools',
    kind: 'tools',
    cell: (row) => (
      <Tools name={row.name} onRename={() => editName(kind, row)} onDelete={() => deleteName(kind, row)} />
    ),
  },
];

export function NamesView({ kind }: { kind: NameKind }): JSX.Element {
  const { table, plural } = NAMES[kind];
  const columns = nameColumns(kind);
  const paging = pagingOf(columns, 'name', ROWS);
  const { search } = place.value;
  const answer = useRecords({ ...paging, contains: search }, table.list);
  return (
    <>
      <div class="row tools">
        <SearchBox noun={plural} />
        <Button icon={Plus} onClick={() => editName(kind)}>{`New ${kind}`}</Button>
      </div>
      <Table noun={plural} columns={columns} paging={paging} answer={answer}>
        {search ? 'None has that in its name.' : `There are no ${plural} yet. Evolve a creature, or add one here.`}
      </Table>
    </>
  );
}

const plotLink = (id: number, text: string): JSX.Element => (
  <a href={linkTo({ view: 'fitness', families: [id] })}>{text}</a>
);

const FAMILY_COLUMNS: Column<Family, 'id' | 'species' | 'action' | 'runs' | 'generations' | 'bestFitness'>[] = [
  ID,
  { title: 'Species', sort: 'species', cell: ({ id, species }) => plotLink(id, species) },
  { title: 'Action', sort: 'action', cell: ({ id, action }) => plotLink(id, action) },
  { title: 'Runs', sort: 'runs', kind: 'number', minor: true, cell: ({ runs }) => inFull(runs) },
  ...TALLY,
  {
    title: 'Tools',
    kind: 'tools',
    cell: (row) => <Tools name={familyName(row)} onRename={() => editFamily(row)} onDelete={() => deleteFamily(row)} />,
  },
];

export function FamiliesView(): JSX.Element {
  const paging = pagingOf(FAMILY_COLUMNS, 'species', ROWS);
  const answer = useRecords({ ...paging, ...familyFilter() }, client.families.list);
  const { species, action, search } = place.value;
  return (
    <>
      <div class="row tools">
        <FamilyFilters />
        <Button icon={Plus} onClick={() => editFamily()}>
          New family
        </Button>
      </div>
      <Table noun="families" columns={FAMILY_COLUMNS} paging={paging} answer={answer}>
        {species || action || search
          ? 'No family matches these filters.'
          : 'A family is one species doing one action. Evolve a creature, or add one here.'}
      </Table>
    </>
  );
}
