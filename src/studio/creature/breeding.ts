import { batch, signal } from '@preact/signals';
import { isInterrupt } from '../../core/errors.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import type { ActionReport } from '../../workflows/evolve/types.ts';
import type { Progress } from '../../workflows/types.ts';
import type { Draft } from '../document.ts';
import { Engine } from '../engine/engine.ts';
import { client, hasRecords } from '../records/server.ts';
import { messageOf } from '../ui/toasts.tsx';
import { OUTPUTS } from './outputs.ts';
import type { Physique } from './physique.ts';
import { Screening } from './screening.ts';
import type { Evolved, SearchEvent } from './service.ts';
import type { Skin } from './skin.ts';
import { isAlike, resultStamp, type Stamp, searchStamps } from './stamp.ts';

export type History = ActionReport['history'];

/** As much of a checkpoint as the page reads. */
interface Saved {
  searches: { action: string; evolution: { history: History } }[];
}

const read = (checkpoint: Uint8Array): Saved => parseJson(decodeText(checkpoint)) as Saved;

/** A scene's search: what it is doing, what it has found, and where it would go on from. */
export class Breeding {
  readonly screening = new Screening();
  readonly state = signal<'idle' | 'running' | 'stopping'>('idle');
  readonly progress = signal<Progress | undefined>(undefined);
  /** The creature that the reels are of, which the scene may no longer have. */
  readonly creature = signal<{ physique: Physique; skin: Skin } | undefined>(undefined);
  /** By the action's stem. */
  readonly histories = signal<ReadonlyMap<string, History>>(new Map());
  readonly result = signal<(Evolved & { draft: Draft }) | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  /** With the stamp of each action's search in it. */
  readonly checkpoint = signal<{ bytes: Uint8Array; stamps: Map<string, Stamp> } | undefined>(undefined);
  private readonly engine = new Engine('creature');
  private stopping?: AbortController;
  private isResting = false;

  /** The draft's actions whose searches can go on. */
  resumable(draft: Draft): string[] {
    const saved = this.checkpoint.value?.stamps;
    return [...searchStamps(draft)].flatMap(([stem, stamp]) => (isAlike(stamp, saved?.get(stem)) ? stem : []));
  }

  /** Whether the result is that of this draft. */
  isFresh(draft: Draft): boolean {
    const result = this.result.value;
    return result !== undefined && isAlike(resultStamp(draft), resultStamp(result.draft));
  }

  /** `from` is a checkpoint of the user's, or says whether to go on from the one that is held. */
  async start(draft: Draft, skin: Skin, from: Uint8Array | 'resume' | 'afresh'): Promise<void> {
    if (this.state.peek() !== 'idle') return;
    const stamps = searchStamps(draft);
    const checkpoint = typeof from === 'string' ? this.carried(stamps, from === 'resume') : from;
    this.stopping = new AbortController();
    this.isResting = false;
    batch(() => {
      this.state.value = 'running';
      this.failure.value = undefined;
      this.screening.begin();
    });
    try {
      const { scene, files } = draft;
      const record = hasRecords ? client.home : undefined;
      const onEvent = (event: SearchEvent): void => this.hear(event, skin, checkpoint);
      const input = { draft: { scene, files }, checkpoint, record };
      const evolved = await this.engine.call('search', input, { signal: this.stopping.signal, onEvent });
      const bytes = evolved.files.get(OUTPUTS.checkpoint) ?? checkpoint;
      const known = new Map([...(typeof from === 'string' ? (this.checkpoint.peek()?.stamps ?? []) : []), ...stamps]);
      const held = bytes ? read(bytes).searches.map(({ action }) => action) : [];
      batch(() => {
        this.checkpoint.value = bytes && { bytes, stamps: new Map([...known].filter(([stem]) => held.includes(stem))) };
        this.result.value = { ...evolved, draft };
      });
    } catch (error) {
      if (!isInterrupt(error)) this.failure.value = messageOf(error);
    } finally {
      if (this.isResting) this.engine.reset();
      batch(() => {
        this.state.value = 'idle';
        this.progress.value = undefined;
      });
    }
  }

  stop(): void {
    if (this.state.peek() !== 'running') return;
    this.state.value = 'stopping';
    this.stopping?.abort();
  }

  /** Ends the workers. A search first stops, so that it can be resumed. */
  rest(): void {
    this.isResting = true;
    if (this.state.peek() === 'idle') this.engine.reset();
    else this.stop();
  }

  /** The checkpoint without the searches that start again. Those of other actions stay, in case they are wanted back. */
  private carried(wanted: Map<string, Stamp>, resumes: boolean): Uint8Array | undefined {
    const checkpoint = this.checkpoint.peek();
    if (!checkpoint) return undefined;
    const saved = read(checkpoint.bytes);
    const searches = saved.searches.filter(({ action }) => {
      const stamp = wanted.get(action);
      return !stamp || (resumes && isAlike(stamp, checkpoint.stamps.get(action)));
    });
    return searches.length > 0 ? new TextEncoder().encode(`${JSON.stringify({ ...saved, searches })}\n`) : undefined;
  }

  private hear(event: SearchEvent, skin: Skin, checkpoint: Uint8Array | undefined): void {
    if ('progress' in event) this.progress.value = event.progress;
    else if ('physique' in event) this.begin({ physique: event.physique, skin }, checkpoint);
    else if ('reel' in event) {
      const second = Math.sqrt(this.creature.peek()?.physique.body.metres ?? 1);
      this.screening.show(event.reel, second, () => this.release());
    } else {
      const { action, generation, best, mean } = event.generation;
      const histories = this.histories.peek();
      const history = [...(histories.get(action) ?? []), { generation, best, mean }];
      this.histories.value = new Map(histories).set(action, history);
    }
  }

  /** The last reel may be seen long after its search has ended, and must not start a worker then. */
  private release(): void {
    if (this.state.peek() !== 'idle') this.engine.call('release', undefined).catch(() => {});
  }

  /** By now the scene and the checkpoint have been accepted, so the last search can be put away. */
  private begin(creature: { physique: Physique; skin: Skin }, checkpoint: Uint8Array | undefined): void {
    const searches = checkpoint ? read(checkpoint).searches : [];
    batch(() => {
      this.screening.reel.value = undefined;
      this.creature.value = creature;
      this.histories.value = new Map(searches.map(({ action, evolution }) => [action, evolution.history]));
      this.result.value = undefined;
    });
  }
}
