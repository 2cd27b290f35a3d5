import { type Signal, useSignal } from '@preact/signals';
import { Redo2, Undo2 } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { GambolError, isInterrupt } from '../../core/errors.ts';
import type { SceneDocument } from '../document.ts';
import { Controls } from '../editor/controls.tsx';
import { Source } from '../editor/source.tsx';
import { DownloadMenu, type Results } from '../exports/download-menu.tsx';
import { Button } from './button.tsx';
import { useKeys } from './hooks.ts';
import type { Playback } from './playback.ts';
import { type Tab, Tabs } from './tabs.tsx';
import { messageOf } from './toasts.tsx';
import { Transport } from './transport.tsx';

/** A bench is the screen for one family of kinds. Its module exports it as `Bench`. */
export interface BenchProps {
  doc: SceneDocument;
}

interface WorkbenchProps extends BenchProps {
  /** The tabs of this bench's job. They come before Scene and JSON. */
  tabs?: Tab[];
  /** The title of the tab on show, for a bench that changes it. */
  tab?: Signal<string>;
  playback?: Playback;
  /** What a search has found, for the Download menu. */
  results?: Results;
  /** The stage: canvases, and `.hud` boxes over them. */
  children: ComponentChildren;
}

/** Gives the handler that shows a failure as the scene's problem, at its field if it names one. */
export const blame =
  (doc: SceneDocument) =>
  (error: unknown): void => {
    if (!isInterrupt(error))
      doc.problem.value = error instanceof GambolError ? error : new GambolError('failed', messageOf(error));
  };

function Heading({ doc, results }: Pick<WorkbenchProps, 'doc' | 'results'>): JSX.Element {
  const [undo, redo] = [() => doc.undo(), () => doc.redo()];
  useKeys({ 'Mod+z': undo, 'Mod+Shift+z': redo, 'Mod+y': redo });
  return (
    <div class="panel-heading">
      <h1 title={doc.name}>{doc.name}</h1>
      <Button icon={Undo2} look="quiet" label="Undo (Ctrl+Z)" disabled={!doc.canUndo} onClick={undo} />
      <Button icon={Redo2} look="quiet" label="Redo (Ctrl+Shift+Z)" disabled={!doc.canRedo} onClick={redo} />
      <DownloadMenu doc={doc} results={results} />
    </div>
  );
}

/** The one layout of every scene: a stage over its transport, beside a panel of tabs. */
export function Workbench({ doc, tabs = [], tab, playback, results, children }: WorkbenchProps): JSX.Element {
  const own = useSignal(doc.draft.peek() ? '' : 'JSON');
  const chosen = tab ?? own;
  const problem = doc.problem.value;
  return (
    <div class="workbench">
      <section class="theatre" aria-label="Viewport">
        <div class="stage">{children}</div>
        {playback && <Transport playback={playback} />}
      </section>
      <aside class="panel" aria-label="Settings">
        <Heading doc={doc} results={results} />
        <Tabs
          label="Settings"
          tabs={[
            ...tabs,
            { title: 'Scene', content: <Controls doc={doc} /> },
            { title: 'JSON', content: <Source doc={doc} /> },
          ]}
          chosen={chosen.value}
          onChoose={(title) => {
            chosen.value = title;
          }}
        />
        {problem && (
          <p class="notice error problem" role="alert">
            {problem.message}
          </p>
        )}
      </aside>
    </div>
  );
}
