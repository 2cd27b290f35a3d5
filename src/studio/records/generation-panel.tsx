import { Download, Trash2, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { counted, inFull } from '../../formats/words.ts';
import type { Run, WholeGeneration } from '../../records/types.ts';
import { Button } from '../ui/button.tsx';
import { lazy } from '../ui/lazy.tsx';
import { saveFile } from '../ui/save-file.ts';
import { timeText } from '../ui/time-text.ts';
import { deleteGeneration, deleteRun } from './edits.tsx';
import type { Answer } from './following.ts';
import { change } from './place.ts';
import type { Preview as LoadedPreview } from './preview.tsx';
import { client } from './server.ts';
import { Failure } from './table.tsx';
import { familyName, fitnessText } from './words.ts';

/** Of a genome's characters. A browser is slow to lay out megabytes of text. */
const MOST_SHOWN = 20_000;

const Preview = lazy<Parameters<typeof LoadedPreview>[0]>(async () => (await import('./preview.tsx')).Preview);

interface Chosen {
  generation: WholeGeneration;
  run: Run;
}

export async function loadChosen(id: number | undefined): Promise<Chosen | undefined> {
  if (id === undefined) return undefined;
  const generation = await client.generations.get(id);
  return { generation, run: await client.runs.get(generation.runId) };
}

function GenomeText({ generation: { id, genome } }: Pick<Chosen, 'generation'>): JSX.Element {
  return (
    <div class="stack">
      <textarea readOnly aria-label="Genome" rows={8} value={genome.slice(0, MOST_SHOWN)} />
      <div class="row">
        <Button icon={Download} onClick={() => saveFile(`genome-${id}.txt`, genome)}>
          Genome as text
        </Button>
        {genome.length > MOST_SHOWN && (
          <span class="muted">This is the start of {counted(genome.length, 'character')}.</span>
        )}
      </div>
    </div>
  );
}

function Facts({ generation, run }: Chosen): JSX.Element {
  const { id, fitness, meanFitness, createdAt } = generation;
  const facts = [
    ['Fitness', fitnessText(fitness)],
    ...(meanFitness === null ? [] : [['Population mean', fitnessText(meanFitness)]]),
    [`Run ${run.id}`, run.label || counted(run.generations, 'generation')],
    ['Recorded', timeText(createdAt)],
    ['Id', String(id)],
  ];
  return (
    <dl class="facts">{facts.map(([name, value]) => [<dt key="name">{name}</dt>, <dd key="value">{value}</dd>])}</dl>
  );
}

function Details({ generation, run }: Chosen): JSX.Element {
  const deleting = (
    <div class="row">
      <Button icon={Trash2} look="quiet" onClick={() => deleteGeneration(generation)}>
        Delete generation
      </Button>
      <Button icon={Trash2} look="quiet" onClick={() => deleteRun(run)}>
        Delete run
      </Button>
    </div>
  );
  if (generation.playable)
    return (
      <Preview generation={generation}>
        <Facts generation={generation} run={run} />
        <details>
          <summary>Genome</summary>
          <GenomeText generation={generation} />
        </details>
        {deleting}
      </Preview>
    );
  return (
    <div class="stack details">
      <p class="notice">This genome is another client's, or came with no character, so it cannot be played.</p>
      <GenomeText generation={generation} />
      <Facts generation={generation} run={run} />
      {deleting}
    </div>
  );
}

export function GenerationPanel({ answer: { value, error } }: { answer: Answer<Chosen | undefined> }): JSX.Element {
  const panel = useRef<HTMLElement>(null);
  const generation = value?.generation;
  // On a narrow screen it is below the rest.
  useEffect(() => panel.current?.scrollIntoView({ block: 'nearest' }), [generation?.id]);
  const title = generation ? `${familyName(generation)}, generation ${inFull(generation.number)}` : 'Generation';
  return (
    <aside ref={panel} class="panel" aria-label="The chosen generation">
      <div class="panel-heading">
        <h2 title={title}>{title}</h2>
        <Button icon={X} look="quiet" label="Close" onClick={() => change({ generation: undefined })} />
      </div>
      {value && <Details {...value} />}
      {error && (
        <div class="details">
          <Failure>{error}</Failure>
        </div>
      )}
    </aside>
  );
}
