import { signal } from '@preact/signals';
import { isInterrupt } from '../../core/errors.ts';
import { formatBytes } from '../../formats/words.ts';
import type { Progress } from '../../workflows/types.ts';
import type { Draft, SceneDocument } from '../document.ts';
import { Engine } from '../engine/engine.ts';
import { saveFile } from '../ui/save-file.ts';
import { messageOf } from '../ui/toasts.tsx';
import type { Export } from './catalogue.ts';
import type { Made, Size } from './service.ts';

/** What exports are made from. Pictures show `glb`, if there is one already. */
type Subject = Pick<Draft, 'scene' | 'files'> & { glb?: Uint8Array };

interface Outcome {
  tone: 'good' | 'warning' | 'error';
  text: string;
}

/** Makes one download at a time in a worker, and saves it. */
export class Exporter {
  readonly job = signal<{ title: string; progress?: Progress } | undefined>(undefined);
  readonly outcome = signal<Outcome | undefined>(undefined);
  readonly size = signal<Size>([960, 540]);
  readonly maxSize = signal<number | undefined>(undefined);
  readonly stem: string;
  private readonly doc: SceneDocument;
  private readonly engine = new Engine('exports');
  /** The last GLB, so that a video after it needs no second bake. */
  private take?: Subject & { maxSize?: number; made: Made };

  constructor(doc: SceneDocument) {
    this.doc = doc;
    // In an output's name, # and % stand for the frame's number.
    this.stem = doc.name.replace(/[#%/\\]/g, '_');
  }

  save({ name, bytes, warnings }: Made): void {
    saveFile(name, bytes);
    this.doc.noteSaved();
    const text = [`Saved ${name}, ${formatBytes(bytes.length)}.`, ...warnings].join('\n');
    this.outcome.value = { tone: warnings.length > 0 ? 'warning' : 'good', text };
  }

  export({ ending, title, maker }: Export, subject: Subject): Promise<void> {
    const { scene, files } = subject;
    const [name, size] = [this.stem + ending, this.size.peek()];
    return this.run(title, async (onEvent) => {
      if (maker === 'inspect') return this.engine.call('inspect', { scene, files, name, size });
      if (ending === '.glb') return this.bakeTake(subject, onEvent);
      if (maker === 'bake') return this.engine.call('bake', { scene, files, name }, { onEvent });
      const take = subject.glb ? { bytes: subject.glb, warnings: [] } : await this.bakeTake(subject, onEvent);
      const made = await this.engine.call('draw', { glb: take.bytes, name, size }, { onEvent });
      return { ...made, warnings: [...take.warnings, ...made.warnings] };
    });
  }

  zip(title: string, files: Draft['files']): Promise<void> {
    return this.run(title, () => this.engine.call('zip', { name: `${this.stem}.zip`, files }));
  }

  cancel(): void {
    this.engine.reset();
  }

  private async bakeTake({ scene, files }: Subject, onEvent: (progress: Progress) => void): Promise<Made> {
    const maxSize = this.maxSize.peek();
    const { take } = this;
    if (take?.scene === scene && take.files === files && take.maxSize === maxSize) return take.made;
    const made = await this.engine.call('bake', { scene, files, name: `${this.stem}.glb`, maxSize }, { onEvent });
    this.take = { scene, files, maxSize, made };
    return made;
  }

  private async run(title: string, make: (onEvent: (progress: Progress) => void) => Promise<Made>): Promise<void> {
    if (this.job.peek()) return;
    this.outcome.value = undefined;
    this.job.value = { title };
    try {
      this.save(
        await make((progress) => {
          this.job.value = { title, progress };
        }),
      );
    } catch (error) {
      if (!isInterrupt(error)) this.outcome.value = { tone: 'error', text: messageOf(error) };
    } finally {
      // A simulation's memory is given back only when its worker ends.
      this.engine.reset();
      this.job.value = undefined;
    }
  }
}
