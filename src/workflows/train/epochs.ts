import { GambolError } from '../../core/errors.ts';
import type { CheckpointFile } from '../outputs/checkpoint-file.ts';
import { checkpointOf, type Saved } from './checkpoint.ts';
import type { Outcome } from './contents.ts';
import type { OpenRecipe } from './open-recipe.ts';
import type { Training, TrainingContext } from './trainer.ts';

const SAVE_EVERY_MS = 3000;

/**
 * Runs a training to its end, or until it fails or is interrupted, and saves it as it goes. If not even one epoch is
 * done the fault is thrown.
 */
export async function runEpochs(
  opened: OpenRecipe,
  training: Training,
  { tick }: TrainingContext,
  checkpoint: CheckpointFile,
  saved?: Saved,
): Promise<{ outcome: Outcome; fault?: GambolError }> {
  const history = [...(saved?.history ?? [])];
  let state = saved?.state;
  let best = saved && training.best();
  let savedAt = performance.now();
  const save = async (): Promise<void> => {
    const last = state;
    if (last) await checkpoint.save(() => checkpointOf(opened, { history, state: last }));
    savedAt = performance.now();
  };

  let conclusion: Awaited<ReturnType<NonNullable<Training['conclude']>>> | undefined;
  let fault: GambolError | undefined;
  try {
    for (;;) {
      await tick('training', history.length, training.epochs, 'epoch');
      const losses = await training.advance();
      if (!losses) break;
      history.push(losses);
      state = training.state();
      best = training.best();
      if (performance.now() - savedAt > SAVE_EVERY_MS) await save();
    }
    best = training.best();
    conclusion = await training.conclude?.();
  } catch (error) {
    if (!(error instanceof GambolError) || !best) throw error;
    fault = error;
  } finally {
    await save();
  }
  const scores = { ...best.scores, ...conclusion?.scores, ...(fault && { stoppedAtEpoch: history.length }) };
  const model = { ...best, kind: opened.kind, recipe: opened.recipe, scores };
  return { outcome: { model, history, loss: training.loss, panels: conclusion?.panels ?? [] }, fault };
}
