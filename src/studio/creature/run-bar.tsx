import { Dna, FastForward, Play, RotateCcw, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import { most } from '../../core/numbers.ts';
import { capital } from '../../formats/words.ts';
import { Button } from '../ui/button.tsx';
import { ProgressBar } from '../ui/progress-bar.tsx';
import { ActionSelect, actionsIn } from './actions.tsx';
import type { Breeding } from './breeding.ts';
import { sceneOf } from './stamp.ts';
import type { Workshop } from './workshop.ts';

const MORE_GENERATIONS = 10;

function Status({ breeding: { state, progress, screening } }: { breeding: Breeding }): JSX.Element {
  const now = progress.value;
  if (state.value === 'stopping') return <ProgressBar label="Stopping" />;
  if (!now) return <ProgressBar label="Starting" />;
  const action = capital(now.action ?? '');
  if (now.phase !== 'searching') return <ProgressBar label={`${action}: testing the best for 30 s`} />;
  const paused = screening.held.value && screening.watched.value ? ', paused' : '';
  const label = `${action}: generation ${Math.max(1, now.done)} of ${now.total}${paused}`;
  return <ProgressBar label={label} done={now.done} total={now.total} />;
}

/** The one button that starts, stops or resumes the search, with what goes with it. */
export function RunBar({ workshop }: { workshop: Workshop }): JSX.Element {
  const { doc, breeding } = workshop;
  const [draft, result, state] = [doc.draft.value, breeding.result.value, breeding.state.value];
  const isIdle = state === 'idle';
  const disabled = !workshop.fitting.shown.value || doc.problem.value !== undefined;
  const canResume = draft !== undefined && breeding.resumable(draft).length > 0;
  const isOver = canResume && breeding.isFresh(draft) && !result?.stopped;
  const hasGoal = isOver && sceneOf(draft).search.goal !== undefined && result?.report.met;
  const more = (): void =>
    workshop.evolveUpTo(most(result?.report.actions.map(({ generations }) => generations) ?? [0]) + MORE_GENERATIONS);
  const resume = (): void => void workshop.evolve('resume');
  // It stays one element, so that it keeps the keyboard's focus.
  const main = !isIdle
    ? { icon: Square, children: 'Stop', onClick: () => breeding.stop() }
    : isOver
      ? {
          icon: FastForward,
          children: `${MORE_GENERATIONS} more generations`,
          onClick: more,
          disabled: disabled || hasGoal,
        }
      : { icon: canResume ? Play : Dna, children: canResume ? 'Resume' : 'Evolve', onClick: resume, disabled };
  return (
    <div class="hud bottom creature-run">
      {!isIdle ? (
        <Status breeding={breeding} />
      ) : (
        actionsIn(workshop).length === 1 && <ActionSelect workshop={workshop} at={0} label="Action" />
      )}
      <Button {...main} look={isIdle && !isOver ? 'primary' : undefined} />
      {isIdle && canResume && (
        <Button
          icon={RotateCcw}
          label="Start again"
          disabled={disabled}
          onClick={() => void workshop.evolve('afresh')}
        />
      )}
    </div>
  );
}
