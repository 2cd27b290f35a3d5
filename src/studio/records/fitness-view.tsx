// Fitness by generation for the chosen families, over a table of their generations.
import { ZoomOut } from 'lucide-preact';
import type { JSX } from 'preact';
import { inFull } from '../../formats/words.ts';
import type { Family, FamilyQuery, Generation } from '../../records/types.ts';
import { hrefOf } from '../route.ts';
import { Button } from '../ui/button.tsx';
import { timeText } from '../ui/time-text.ts';
import { Chart } from './chart.tsx';
import { COLORS, colorsOf } from './drawing.ts';
import { FamilyFilters, familyFilter } from './filters.tsx';
import { recorded, useRecords } from './following.ts';
import { GenerationLink } from './lists.tsx';
import { change, place } from './place.ts';
import { client } from './server.ts';
import { type Column, Failure, Pager, pagingOf, Table } from './table.tsx';
import { familyName } from './words.ts';

const ROWS = 10;
/** In a series. It is about one for each pixel or two. */
const POINTS = 500;
const MOST_CHOSEN = 24;

interface Span {
  minNumber?: number;
  maxNumber?: number;
}

async function loadPlot({ offer, chosen, span }: { offer: FamilyQuery; chosen: number[]; span: Span }) {
  const [offered, picked] = await Promise.all([
    client.families.list(offer),
    chosen.length > 0 ? client.families.list({ id: chosen }) : undefined,
  ]);
  const familyId = (picked ?? offered).items.map(({ id }) => id);
  const curves = familyId.length > 0 ? await client.curves({ familyId, ...span, points: POINTS }) : undefined;
  const all = new Map([...offered.items, ...(picked?.items ?? [])].map((family) => [family.id, family]));
  return {
    families: [...all.values()].sort((a, b) => familyName(a).localeCompare(familyName(b))),
    total: offered.total,
    familyId,
    colors: colorsOf(familyId),
    series: curves?.series.filter(({ points }) => points.length > 0) ?? [],
    runsLeftOut: curves ? curves.total - curves.series.length : 0,
  };
}

/** The legend, in which families are chosen. */
function Legend({ families, colors }: { families: Family[]; colors: Map<number, string> }): JSX.Element {
  const chosen = place.value.families ?? [];
  const choose = (ids: number[]): void => change({ families: ids.slice(-MOST_CHOSEN), page: undefined });
  return (
    <fieldset class="row legend" aria-label="Families to plot">
      <Button pressed={chosen.length === 0} onClick={() => choose([])}>
        All
      </Button>
      {families.map(({ id, ...names }) => (
        <Button
          key={id}
          pressed={chosen.includes(id)}
          onClick={() => choose(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id])}
        >
          <i style={{ background: colors.get(id), borderColor: colors.get(id) }} />
          <span>{familyName(names)}</span>
        </Button>
      ))}
    </fieldset>
  );
}

function SpanFields(): JSX.Element {
  const { from, to } = place.value;
  const field = (name: 'from' | 'to', label: string, placeholder: string): JSX.Element => (
    <input
      // It is left alone while the user types, whatever arrives meanwhile.
      key={`${name} ${place.value[name]}`}
      type="number"
      min={0}
      aria-label={label}
      placeholder={placeholder}
      defaultValue={place.value[name]}
      onChange={({ currentTarget: { valueAsNumber: number } }) =>
        change({ [name]: number >= 0 ? Math.round(number) : undefined, page: undefined })
      }
    />
  );
  return (
    <div class="row span">
      {(from ?? to) !== undefined && (
        <Button
          icon={ZoomOut}
          label="Show all generations"
          onClick={() => change({ from: undefined, to: undefined, page: undefined })}
        />
      )}
      <span class="muted minor">Generations</span>
      {field('from', 'First generation', 'First')}
      <span class="muted">to</span>
      {field('to', 'Last generation', 'Last')}
    </div>
  );
}

const COLUMNS: Column<Generation, 'id' | 'number' | 'fitness'>[] = [
  { title: 'Family', cell: familyName },
  { title: 'Run', kind: 'number', minor: true, cell: ({ runId }) => runId },
  { title: 'Recorded', sort: 'id', kind: 'number', minor: true, cell: ({ createdAt }) => timeText(createdAt) },
  { title: 'Generation', sort: 'number', kind: 'number', cell: ({ number }) => inFull(number) },
  { title: 'Fitness', sort: 'fitness', kind: 'number', cell: (row) => <GenerationLink {...row} /> },
];

function Generations({ familyId, span }: { familyId: number[]; span: Span }): JSX.Element {
  const paging = pagingOf(COLUMNS, 'fitness', ROWS);
  const answer = useRecords({ familyId, ...span, ...paging }, client.generations.list);
  return (
    <Table noun="generations" columns={COLUMNS} paging={paging} answer={answer} chosenId={place.value.generation}>
      There are no generations here.
    </Table>
  );
}

export function FitnessView({ chosen }: { chosen?: Generation }): JSX.Element {
  const { families = [], group = 1, from, to } = place.value;
  const span = { minNumber: from, maxNumber: to };
  const paging = { sort: 'lastRunId', order: 'desc', limit: COLORS, offset: (group - 1) * COLORS } as const;
  const offer = { ...familyFilter(), ...paging };
  const { value: plot, error } = useRecords({ offer, chosen: families.slice(-MOST_CHOSEN), span }, loadPlot);
  if (recorded.value === 0)
    return (
      <div class="empty stack">
        <h2>Nothing is recorded yet</h2>
        <p>
          Evolve a creature from the <a href={hrefOf()}>gallery</a>, or run <code>gambol evolve dog</code> in the folder
          where you started this studio. Each generation then appears here as it is born.
        </p>
      </div>
    );
  return (
    <>
      <div class="row tools">
        <FamilyFilters />
        <SpanFields />
      </div>
      {error && <Failure>{error}</Failure>}
      {plot && (
        <>
          <div class="row">
            <Legend families={plot.families} colors={plot.colors} />
            <Pager noun="families" field="group" limit={COLORS} total={plot.total} />
          </div>
          {plot.series.length === 0 ? (
            <p class="empty">No generations match. Choose other families, or clear a filter.</p>
          ) : (
            <>
              <div>
                <Chart series={plot.series} colors={plot.colors} chosen={chosen} />
                <p class="muted">
                  Click a point to see its genome, or drag to zoom.
                  {plot.runsLeftOut > 0 && ` Older runs that are not drawn: ${inFull(plot.runsLeftOut)}.`}
                </p>
              </div>
              <Generations familyId={plot.familyId} span={span} />
            </>
          )}
        </>
      )}
    </>
  );
}
