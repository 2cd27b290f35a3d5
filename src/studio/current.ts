// The open scene, and its tie to the page's address. An example gets an address of its own at its first change.
import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { EXAMPLE_NAMES, exampleAssets, exampleScene } from '../workflows/examples.ts';
import { SceneDocument } from './document.ts';
import { keep, takeDown } from './gallery/shelf.ts';
import { go, redirect, route } from './route.ts';
import { tell } from './ui/toasts.tsx';

/** The open scene. */
export const current = signal<SceneDocument | undefined>(undefined);

/** Whether that is an example as it came. */
const isUntouched = signal(false);

export const currentPlace = computed((): string[] => {
  const doc = current.value;
  return !doc ? [] : doc.example && isUntouched.value ? ['example', doc.example] : ['scene', doc.id];
});

/** The open scene, if it is the page on show. */
export const shownDocument = computed(() =>
  route.value.slice(0, 2).join('/') === currentPlace.value.join('/') ? current.value : undefined,
);

function exampleDocument(name: string): SceneDocument {
  const assets = exampleAssets(name).map(([file, text]) => [file, new TextEncoder().encode(text)]);
  return new SceneDocument(name, exampleScene(name), Object.fromEntries(assets), name);
}

/** The other scenes that have findings, by their places. To open one again is to find it as it was left. */
const setAside = new Map<string, SceneDocument>();

addEventListener('beforeunload', (event) => {
  if ([current.peek(), ...setAside.values()].some((doc) => doc?.findings === 'unsaved')) event.preventDefault();
});

let stops: (() => void)[] = [];

function adopt(doc: SceneDocument, from: 'examples' | 'shelf' | 'user'): void {
  for (const stop of stops) stop();
  const left = current.peek();
  if (left && left.findings !== 'none') setAside.set(currentPlace.peek().join('/'), left);
  const [text, files] = [doc.text.peek(), doc.files.peek()];
  batch(() => {
    current.value = doc;
    isUntouched.value = from === 'examples';
  });
  const noteChange = (): void => {
    if ((doc.text.value === text && doc.files.value === files) || !isUntouched.peek()) return;
    const isShown = shownDocument.peek() === doc;
    batch(() => {
      isUntouched.value = false;
      if (isShown) redirect(...currentPlace.peek());
    });
  };
  stops = [keep(doc, from === 'user'), effect(noteChange)];
}

/** Makes this the open scene, and shows it. */
export function openDocument(doc: SceneDocument): void {
  batch(() => {
    adopt(doc, doc.example ? 'examples' : 'user');
    go(...currentPlace.peek());
  });
}

/** Lets go of a kept scene, with its findings. */
export function closeDocument(id: string): void {
  setAside.delete(`scene/${id}`);
  if (current.peek()?.id === id) current.value = undefined;
}

async function follow([place, name]: string[]): Promise<void> {
  if (shownDocument.peek() || (place !== 'example' && place !== 'scene')) return;
  const earlier = setAside.get(`${place}/${name}`);
  setAside.delete(`${place}/${name}`);
  if (earlier) return adopt(earlier, place === 'example' ? 'examples' : 'shelf');
  if (place === 'example' && EXAMPLE_NAMES.includes(name)) return adopt(exampleDocument(name), 'examples');
  const asked = route.peek();
  const doc = place === 'scene' && name ? await takeDown(name) : undefined;
  if (route.peek() !== asked) return;
  if (doc) return adopt(doc, 'shelf');
  if (name)
    tell(place === 'scene' ? 'That scene is not kept in this browser.' : `There is no example "${name}".`, 'warning');
  redirect();
}

effect(() => {
  const steps = route.value;
  untracked(() => void follow(steps));
});
