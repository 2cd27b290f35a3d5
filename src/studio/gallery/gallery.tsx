import './gallery.css';
import { FileJson, Trash2, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { isModelKind } from '../../core/trained.ts';
import { capital } from '../../formats/words.ts';
import { listExamples } from '../../workflows/examples.ts';
import { KIND_NAMES } from '../../worlds/kinds.ts';
import { closeDocument } from '../current.ts';
import { chooseFiles } from '../editor/choose-files.ts';
import { openFiles } from '../editor/open.ts';
import { hrefOf } from '../route.ts';
import { Button } from '../ui/button.tsx';
import { timeText } from '../ui/time-text.ts';
import { forget, type Kept, readShelf, shelf } from './shelf.ts';
import { THUMBNAILS } from './thumbnails/index.ts';

const THEMES = [
  { kinds: ['liquid'], title: 'Liquids', about: 'Pour, splash and stir.' },
  { kinds: ['creature'], title: 'Creatures', about: 'Evolve a gait for one of these, or drop in a rigged GLB.' },
  { kinds: ['table', 'rigid'], title: 'Directed shots', about: 'Say how it ends, and search for a take that does.' },
  { kinds: ['cloth'], title: 'Cloth and hair', about: 'Drag it about in the wind.' },
  { kinds: ['particles'], title: 'Particles', about: 'From atoms to galaxies.' },
];

/** A kind that has no theme is shown under its own name. */
const GROUPS = [
  ...THEMES,
  ...KIND_NAMES.filter((kind) => !THEMES.some(({ kinds }) => kinds.includes(kind))).map((kind) => ({
    kinds: [kind as string],
    title: capital(kind),
    about: '',
  })),
];

const EXAMPLES = listExamples();

const titleOf = (name: string): string => capital(name.replaceAll('-', ' '));

function Picture({ example = '' }: { example?: string }): JSX.Element {
  const address = THUMBNAILS.get(example);
  return (
    <div class="picture">
      {address ? <img src={new URL(address, import.meta.url).href} alt="" loading="lazy" /> : <FileJson aria-hidden />}
    </div>
  );
}

function Recent({ id, name, kind, example, time }: Kept): JSX.Element {
  const when = timeText(time);
  const remove = (): void => {
    if (!confirm(`Delete ${name} from this browser? That cannot be undone.`)) return;
    closeDocument(id);
    void forget(id);
  };
  return (
    <li>
      <a href={hrefOf('scene', id)}>
        <Picture example={example} />
        <strong>{name}</strong>
        <span class="muted">{[kind, when].filter(Boolean).join(' · ')}</span>
      </a>
      <Button icon={Trash2} look="quiet" label={`Delete ${name}`} onClick={remove} />
    </li>
  );
}

export function Gallery(): JSX.Element {
  useEffect(() => void readShelf(), []);
  return (
    <div class="page gallery">
      <header>
        <div>
          <h1>Physics that you can direct</h1>
          <p class="muted">Pick an example, change it as it plays, and download the animation.</p>
        </div>
        <button type="button" class="invitation" onClick={() => chooseFiles(openFiles)}>
          <Upload size={20} aria-hidden />
          <strong>Bring your own</strong>
          <span class="muted">Drop a rigged GLB, a mesh or a scene anywhere</span>
        </button>
      </header>
      {shelf.value.length > 0 && (
        <section aria-label="Your scenes">
          <h2>Your scenes</h2>
          <p class="muted">Kept in this browser.</p>
          <ul class="recent">
            {shelf.value.map((kept) => (
              <Recent key={kept.id} {...kept} />
            ))}
          </ul>
        </section>
      )}
      {GROUPS.map(({ kinds, title, about }) => (
        <section key={title} aria-label={title}>
          <h2>{title}</h2>
          <p class="muted">{about}</p>
          <ul class="cards">
            {EXAMPLES.filter(({ kind }) => kinds.includes(kind)).map(({ name, description }) => (
              <li key={name}>
                <a href={hrefOf('example', name)} title={description}>
                  <Picture example={name} />
                  <strong>{titleOf(name)}</strong>
                  <span class="muted">{description}</span>
                </a>
              </li>
            ))}
          </ul>
        </section>
      ))}
      <section aria-label="Recipes">
        <h2>Recipes</h2>
        <p class="muted">Train a model in a terminal, and then drop it on a scene.</p>
        <dl class="recipes">
          {EXAMPLES.filter(({ kind }) => isModelKind(kind)).map(({ name, description }) => (
            <div key={name}>
              <dt>
                <code>gambol train {name}</code>
              </dt>
              <dd class="muted">{description}</dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}
