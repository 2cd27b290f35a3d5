import './download-menu.css';
import { type Signal, useSignal, useSignalEffect } from '@preact/signals';
import { Download, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { printScene } from '../../formats/json/print.ts';
import { formatBytes } from '../../formats/words.ts';
import type { Draft, SceneDocument } from '../document.ts';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/hooks.ts';
import { keptFor } from '../ui/kept-for.ts';
import { ProgressBar } from '../ui/progress-bar.tsx';
import { tell } from '../ui/toasts.tsx';
import { exportsOf } from './catalogue.ts';
import { Exporter } from './exporter.ts';
import type { Size } from './service.ts';

/** What a search has found. */
export interface Results {
  /** What exports are baked from, in place of the document's scene: a solved scene, or one with genomes. */
  draft?: Pick<Draft, 'scene' | 'files'>;
  /** Files that are already made. They are listed first, and replace the exports that have the same ending. */
  files?: { ending: string; title: string; bytes: Uint8Array }[];
}

interface MenuProps {
  doc: SceneDocument;
  results?: Results;
}

interface Offer {
  group: string;
  ending: string;
  title: string;
  about: string;
  make(): unknown;
}

const SIZES: Size[] = [
  [480, 270],
  [960, 540],
  [1280, 720],
  [1920, 1080],
  [1080, 1080],
  [3840, 2160],
];
const BUDGETS = [undefined, 1e6, 2e6, 5e6, 10e6, 25e6, 100e6, Infinity];
const PHASES: Record<string, string> = { simulating: 'Simulating', rendering: 'Drawing', packing: 'Packing' };

const budgetText = (bytes?: number): string =>
  bytes === undefined ? 'Usual size' : bytes === Infinity ? 'Full detail' : `Under ${formatBytes(bytes)}`;

/** A download goes on while the user looks at another page. */
const exporterOf = keptFor((doc: SceneDocument) => new Exporter(doc));

function offersOf({ doc, results }: MenuProps, exporter: Exporter): Offer[] {
  const save = (ending: string, bytes: Uint8Array) =>
    exporter.save({ name: exporter.stem + ending, bytes, warnings: [] });
  const made = (results?.files ?? []).map((file) => ({ ...file, ending: file.ending.replace(/^(?![.-])/, '.') }));
  const bytesOf = (ending: string) => made.find((file) => file.ending === ending)?.bytes;
  const draft = results?.draft ?? doc.draft.value;
  const files = results?.draft?.files ?? doc.files.value;
  const sceneBytes = (): Uint8Array =>
    bytesOf('.json') ?? new TextEncoder().encode(results?.draft ? printScene(results.draft.scene) : doc.text.peek());
  const scene = {
    group: 'Scene',
    ending: '.json',
    title: 'Scene',
    about: results?.draft ? 'With what the search found' : 'To open again, or for gambol bake',
    make: () => save('.json', sceneBytes()),
  };
  const bundle: Offer = {
    group: 'Scene',
    ending: '.zip',
    title: 'Scene with its files',
    about: Object.keys(files).join(', '),
    make: () => exporter.zip(bundle.title, { ...files, [`${exporter.stem}.json`]: sceneBytes() }),
  };
  const exports = draft
    ? exportsOf(draft.scene).map((one) => ({
        ...one,
        make: () => exporter.export(one, { ...draft, glb: bytesOf('.glb') }),
      }))
    : [];
  return [
    ...made.map(({ ending, title, bytes }) => ({
      group: 'Results',
      ending,
      title,
      about: formatBytes(bytes.length),
      make: () => save(ending, bytes),
    })),
    ...[scene, ...(bundle.about ? [bundle] : []), ...exports].filter(({ ending }) => !bytesOf(ending)),
  ];
}

function Setting<Value>(props: {
  label: string;
  chosen: Signal<Value>;
  values: Value[];
  textOf(value: Value): string;
}) {
  const { label, chosen, values, textOf } = props;
  return (
    <select
      aria-label={label}
      value={textOf(chosen.value)}
      onChange={(event) => {
        chosen.value = values[event.currentTarget.selectedIndex];
      }}
    >
      {values.map(textOf).map((text) => (
        <option key={text}>{text}</option>
      ))}
    </select>
  );
}

function Status({ exporter }: { exporter: Exporter }): JSX.Element | null {
  const [job, outcome] = [exporter.job.value, exporter.outcome.value];
  if (!job)
    return outcome ? (
      <p class={`notice ${outcome.tone}`} role={outcome.tone === 'error' ? 'alert' : 'status'}>
        {outcome.text}
      </p>
    ) : null;
  const { phase = '', secondsLeft: left } = job.progress ?? {};
  const wait = left === undefined ? '' : left < 90 ? `${Math.ceil(left)} s left` : `${Math.round(left / 60)} min left`;
  return (
    <footer class="working">
      <ProgressBar label={`${job.title}: ${(PHASES[phase] ?? 'starting').toLowerCase()}`} {...job.progress} />
      <span class="muted">{wait}</span>
      <Button onClick={() => exporter.cancel()}>Cancel</Button>
    </footer>
  );
}

function Menu({ exporter, onClose, ...props }: MenuProps & { exporter: Exporter; onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const offers = offersOf(props, exporter);
  const close = (): void => dialog.current?.close();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, and Escape does the same
    <dialog
      ref={dialog}
      class="downloads"
      aria-labelledby={heading}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <header>
        <h2 id={heading}>Download {props.doc.name}</h2>
        <Button icon={X} look="quiet" label="Close" onClick={close} />
      </header>
      <div class="offers">
        {props.doc.problem.value && props.doc.draft.value && (
          <p class="notice warning">The scene has a fault. Exports are made from its last state that could be read.</p>
        )}
        {[...new Set(offers.map(({ group }) => group))].map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            {group === 'Animation' && (
              <Setting label="Size of the GLB" chosen={exporter.maxSize} values={BUDGETS} textOf={budgetText} />
            )}
            {group === 'Pictures and video' && (
              <Setting
                label="Size of pictures"
                chosen={exporter.size}
                values={SIZES}
                textOf={(size) => size.join(' × ')}
              />
            )}
            <div>
              {offers
                .filter((offer) => offer.group === group)
                .map(({ ending, title, about, make }) => (
                  <button key={ending} type="button" aria-disabled={Boolean(exporter.job.value)} onClick={make}>
                    <strong>{title}</strong> <code>{ending.slice(ending.lastIndexOf('.'))}</code>
                    <span>{about}</span>
                  </button>
                ))}
            </div>
          </section>
        ))}
      </div>
      <Status exporter={exporter} />
    </dialog>
  );
}

export function DownloadMenu({ doc, results }: MenuProps): JSX.Element {
  const exporter = exporterOf(doc);
  // A dialog tells of its closing a frame late, when another may have been opened, so each has an identity.
  const opening = useSignal<object | undefined>(undefined);
  const menu = opening.value;
  const open = (): void => {
    opening.value = {};
    exporter.outcome.value = undefined;
  };
  const close = (): void => {
    if (opening.peek() === menu) opening.value = undefined;
  };
  useKeys({ 'Mod+s': open });
  useSignalEffect(() => {
    const outcome = exporter.outcome.value;
    if (outcome && !opening.peek()) tell(outcome.text, outcome.tone === 'good' ? 'plain' : outcome.tone);
  });
  const { done = 0, total = Infinity } = exporter.job.value?.progress ?? {};
  return (
    <>
      <Button icon={Download} label="Download the scene or an export (Ctrl+S)" onClick={open}>
        Download{exporter.job.value && ` ${Math.floor((100 * done) / total) || 0}%`}
      </Button>
      {menu && <Menu key={menu} doc={doc} results={results} exporter={exporter} onClose={close} />}
    </>
  );
}
