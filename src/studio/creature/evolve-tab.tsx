import { FolderOpen, Pin } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { capital, counted } from '../../formats/words.ts';
import type { ActionReport } from '../../workflows/evolve/types.ts';
import { clipStem } from '../../worlds/creature/schema.ts';
import { Controls } from '../editor/controls.tsx';
import { hrefOf } from '../route.ts';
import { Button } from '../ui/button.tsx';
import { Actions, actionsIn } from './actions.tsx';
import type { History } from './breeding.ts';
import { Chart } from './chart.tsx';
import { OUTPUTS } from './outputs.ts';
import { reworded, short } from './words.ts';
import type { Workshop } from './workshop.ts';

const SETTINGS = [['controller'], ['search'], ['fitness'], ['assist'], ['seed']];

function Verdict({ report, stopped }: { report: ActionReport; stopped: boolean }): JSX.Element {
  const { met, reason, speed, cycleSeconds, staysUp, generations, clips } = report;
  if (stopped && reason === 'It was interrupted.')
    return (
      <p class="notice">
        {clips.length > 0
          ? `Stopped after ${counted(generations, 'generation')}. The best so far can be downloaded.`
          : 'Stopped before its first generation.'}
      </p>
    );
  if (!met) return <p class="notice warning">{reworded(reason ?? '')}</p>;
  const facts = [
    speed && Math.abs(speed) > 1e-3 && `${short(speed, 2)} m/s`,
    cycleSeconds && `${short(cycleSeconds, 2)} s ${clips[0]?.endsWith('-loop') ? 'a cycle' : 'long'}`,
    staysUp && 'stays up for 30 s',
  ];
  return <p class="notice good">Ready: {facts.filter(Boolean).join(', ')}.</p>;
}

function Outcomes({ workshop }: { workshop: Workshop }): JSX.Element {
  const { breeding, doc } = workshop;
  const recalled = workshop.recalled.value;
  const isIdle = breeding.state.value === 'idle';
  const result = isIdle ? breeding.result.value : undefined;
  const evolved = result ?? (isIdle && recalled !== 'waiting' ? recalled : undefined);
  const [histories, progress] = [breeding.histories.value, breeding.progress.value];
  const reports = evolved?.report.actions ?? [];
  const running = actionsIn(workshop)
    .map(clipStem)
    .filter((stem) => histories.has(stem));
  const stems = evolved
    ? reports.map(({ action }) => action)
    : [...new Set([...running, progress?.action ?? []].flat())];
  const outcome = (stem: string): JSX.Element | undefined => {
    const report = reports.find(({ action }) => action === stem);
    const history: History = report?.history.length ? report.history : (histories.get(stem) ?? []);
    const total = progress?.phase === 'searching' && progress.action === stem ? progress.total : 0;
    if (!report && history.length === 0) return undefined;
    return (
      <section key={stem} class="stack" aria-label={`Outcome of ${stem}`}>
        <h2>{capital(stem)}</h2>
        {history.length > 0 && <Chart history={history} total={Math.min(total, 4 * history.length + 80)} />}
        {report && <Verdict report={report} stopped={evolved?.stopped ?? false} />}
      </section>
    );
  };
  const failure = breeding.failure.value;
  const draft = doc.draft.value;
  return (
    <>
      {failure && (
        <p class="notice error" role="alert">
          {reworded(failure)}
        </p>
      )}
      {stems.map(outcome)}
      {evolved?.report.warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {reworded(warning)}
        </p>
      ))}
      {result && draft && !breeding.isFresh(draft) && (
        <p class="muted">The scene has changed since this was evolved.</p>
      )}
      {result?.files.has(OUTPUTS.scene) && (
        <div>
          <Button
            icon={Pin}
            label="Writes the genomes into the scene, which then plays them and evolves from them"
            onClick={() => workshop.keep()}
          >
            Keep in the scene
          </Button>
        </div>
      )}
      {result?.report.records && (
        <p class="muted">
          Every generation is in the <a href={hrefOf('records')}>records</a>.
        </p>
      )}
    </>
  );
}

function OpenCheckpoint({ workshop }: { workshop: Workshop }): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const isReady = workshop.breeding.state.value === 'idle' && workshop.fitting.shown.value !== undefined;
  return (
    <div>
      <Button icon={FolderOpen} disabled={!isReady} onClick={() => chooser.current?.click()}>
        Resume from a checkpoint…
      </Button>
      <input
        ref={chooser}
        type="file"
        accept=".json"
        aria-label="Checkpoint"
        hidden
        onChange={async ({ currentTarget: input }) => {
          const bytes = await input.files?.[0]?.arrayBuffer();
          input.value = '';
          if (bytes) await workshop.evolve(new Uint8Array(bytes));
        }}
      />
    </div>
  );
}

export function EvolveTab({ workshop }: { workshop: Workshop }): JSX.Element {
  return (
    <>
      <Outcomes workshop={workshop} />
      <Actions workshop={workshop} />
      <details class="creature-more">
        <summary>How it searches</summary>
        <Controls doc={workshop.doc} only={SETTINGS} />
      </details>
      <OpenCheckpoint workshop={workshop} />
    </>
  );
}
