// The takes as thumbnails of their paths, and the facts and downloads of the one on show.
import { useSignal } from '@preact/signals';
import { Download, Trash2 } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { square, sum } from '../../core/numbers.ts';
import { printScene } from '../../formats/json/print.ts';
import { counted } from '../../formats/words.ts';
import { exampleAssets } from '../../workflows/examples.ts';
import { Button } from '../ui/button.tsx';
import { saveFile } from '../ui/save-file.ts';
import { blame } from '../ui/workbench.tsx';
import type { Director } from './director.ts';
import { VerdictIcon } from './goals/goal-list.tsx';
import { Paths, type Pixel, type Project } from './paths.tsx';
import { type Find, missesOf, type Script, scriptOf, type Take } from './take.ts';

export const THUMBNAIL: Pixel = [80, 56];

/** How a scene's takes are drawn within `THUMBNAIL`. */
export interface Miniature {
  colors: string[];
  project: Project;
  backdrop?: ComponentChildren;
}

const nameOf = ({ find }: Take): string => find?.stored.name ?? 'As set';

/** An example's own meshes are named as built-in ones, so that the scene needs no file beside it. */
function textOf({ scene, files }: Script, example?: string): string {
  return (example ? exampleAssets(example) : [])
    .filter(([name, text]) => new TextDecoder().decode(files[name]) === text)
    .reduce((text, [name]) => text.replaceAll(`"file": "${name}"`, `"file": "gambol:${name}"`), printScene(scene));
}

/** `ending` follows the document's name in the files' names. */
function Downloads({ director, finds, ending }: { director: Director; finds: Find[]; ending: string }): JSX.Element {
  const isBaking = useSignal(false);
  const { doc, engine } = director;
  const script = () => scriptOf(director.draft.peek(), finds);
  const save = (extension: string, contents: Uint8Array | string): void => {
    saveFile(`${doc.name}-${ending}.${extension}`, contents);
    doc.noteSaved();
  };
  const saveGlb = async (): Promise<void> => {
    isBaking.value = true;
    await engine.call('glb', script()).then((bytes) => save('glb', bytes), blame(doc));
    isBaking.value = false;
  };
  const clips = finds.length > 1 ? 'a clip for each take' : 'this take';
  return (
    <>
      <Button icon={Download} label={`A GLB with ${clips}`} disabled={isBaking.value} onClick={saveGlb}>
        GLB
      </Button>
      <Button
        icon={Download}
        label="The solved scene, which opens here and bakes to the same takes"
        onClick={() => save('json', textOf(script(), doc.example))}
      >
        Scene
      </Button>
    </>
  );
}

function Facts({ director, take }: { director: Director; take: Take }): JSX.Element {
  const { find, trace } = take;
  const { duration, hits, verdicts } = trace;
  const length = `${Number(duration.toFixed(1))} s, ${counted(hits, director.kind === 'table' ? 'collision' : 'impact')}`;
  if (!find) return <p class="muted">As set, with nothing varied: {length}.</p>;
  const plausibility = 0 - sum(Object.values(find.stored.choices).map(square)) / 2;
  const peers = director.takes.value.flatMap((other) =>
    other.find?.revision === find.revision && missesOf(other.trace) === 0 ? other.find : [],
  );
  return (
    <>
      <p class="muted">
        {length},{' '}
        <span title="Nearer to 0, it has been varied less">
          plausibility {plausibility.toFixed(1).replace('-', '−')}
        </span>
      </p>
      {find.stored.goals && (
        <ul class="goals">
          {verdicts.map((verdict, index) => (
            <li key={index} class="row">
              <VerdictIcon verdict={verdict} /> {verdict.goal} {verdict.instead && `(${verdict.instead})`}
            </li>
          ))}
        </ul>
      )}
      <fieldset class="take-downloads" aria-label="This take">
        <strong title={nameOf(take)}>{nameOf(take)}</strong>
        <Button icon={Trash2} look="quiet" label="Discard this take" onClick={() => director.discard(take)} />
        <Downloads director={director} finds={[find]} ending={find.stored.name} />
      </fieldset>
      {peers.length > 1 && (
        <fieldset class="take-downloads" aria-label="All takes">
          <span>All {peers.length} takes</span>
          <Downloads director={director} finds={peers} ending="takes" />
        </fieldset>
      )}
    </>
  );
}

export function TakeList({ director, miniature }: { director: Director; miniature: Miniature }): JSX.Element | null {
  const group = useId();
  const [asSet, takes, shown] = [director.asSet.value, director.takes.value, director.shown.value];
  const { backdrop, ...look } = miniature;
  if (takes.length === 0) return null;
  return (
    <section class="stack" aria-label="Takes">
      <h3>Takes</h3>
      <div class="takes">
        {[asSet ?? [], takes].flat().map((take) => {
          const misses = missesOf(take.trace);
          return (
            <label
              key={nameOf(take)}
              class="take"
              title={`${nameOf(take)} ${misses > 0 ? `misses ${counted(misses, 'goal')}` : 'meets every goal'}`}
            >
              <input
                type="radio"
                name={group}
                aria-label={nameOf(take)}
                checked={take === shown}
                onChange={() => {
                  director.chosen.value = take;
                }}
              />
              <svg viewBox={`0 0 ${THUMBNAIL.join(' ')}`} aria-hidden="true">
                {backdrop}
                <Paths trace={take.trace} look="found" {...look} />
              </svg>
              <span class={misses > 0 ? 'missed' : 'met'}>{nameOf(take)}</span>
            </label>
          );
        })}
      </div>
      {shown && <Facts director={director} take={shown} />}
    </section>
  );
}
