import { Search, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import type { DirectedScene } from '../../core/directing.ts';
import { counted } from '../../formats/words.ts';
import { Button } from '../ui/button.tsx';
import { ProgressBar } from '../ui/progress-bar.tsx';
import type { DeskProps } from './desk.tsx';
import { type Choice, Picker } from './fields.tsx';
import { loosen } from './loosen.ts';
import { missesOf } from './take.ts';
import type { Brief } from './work/search.ts';

const COUNTS = [1, 3, 5, 10];

export function SearchBox({ director, finder }: DeskProps): JSX.Element {
  const [tally, outcome, closest] = [finder.tally.value, finder.outcome.value, finder.closest.value];
  const { outcomes = 0, isFixed, warnings = [] } = director.survey.value ?? {};
  const { goals } = director.draft.value.checked as DirectedScene;
  const choices: Choice<Brief['wanted']>[] = COUNTS.map((value) => ({ value, text: counted(value, 'take') }));
  if (outcomes > 1) choices.push({ value: 'each', text: `All ${counted(outcomes, 'outcome')}` });
  const wanted = choices.find(({ value }) => value === finder.wanted.value)?.value ?? COUNTS[1];
  const hasTakes = director.takes.value.some(({ trace }) => missesOf(trace) === 0);
  return (
    <section class="stack direct-search" aria-label="Search">
      <div class="row">
        <Button
          icon={tally ? Square : Search}
          look={tally ? undefined : 'primary'}
          disabled={!tally && (goals.length === 0 || director.doc.problem.value?.code === 'bad-input')}
          onClick={() => (tally ? finder.stop() : void finder.search(wanted))}
        >
          {tally ? 'Stop' : hasTakes ? 'Find more' : 'Find takes'}
        </Button>
        <Picker
          label="How many to find"
          choices={choices}
          value={wanted}
          onChange={(value) => {
            finder.wanted.value = value;
          }}
        />
      </div>
      {tally && (
        <div>
          <ProgressBar label={`${tally.found} of ${tally.wanted || outcomes} found`} done={tally.share} total={1} />
          <p class="muted effort">
            {counted(tally.simulations, 'simulation')}
            {closest && `. The closest misses ${counted(missesOf(closest), 'goal')}.`}
          </p>
        </div>
      )}
      <p role="status" class={outcome ? `notice ${outcome.tone}` : 'muted'}>
        {outcome?.text ?? (goals.length === 0 && 'Set a goal, and Gambol looks for a take that meets it.')}
      </p>
      {isFixed && (
        <div class="notice warning">
          <p>Nothing may vary, so there is only one take.</p>
          <Button onClick={() => director.edit(loosen)}>Let it vary</Button>
        </div>
      )}
      {warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
    </section>
  );
}
