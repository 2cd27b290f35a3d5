import { batch, effect, signal } from '@preact/signals';
import { Viewer } from '../../viewer/index.ts';
import { DEFAULT_FPS } from '../../viewer/stated.ts';
import { type Playback, playsUnasked, speed } from '../ui/playback.ts';

/** Plays a GLB in a canvas, under the transport's control. */
export class TakePlayer implements Playback {
  readonly playing = signal(false);
  readonly time = signal(0);
  readonly duration = signal(0);
  readonly clips = signal<string[]>([]);
  readonly clip = signal<string | undefined>(undefined);
  /** There while the canvas is. */
  viewer?: Viewer;
  private shown?: { glb: Uint8Array; clip?: string };
  private request = 0;

  get fps(): number {
    return this.viewer?.fps ?? DEFAULT_FPS;
  }

  /** Gives the function that lets the canvas go. Throws if the browser has no WebGL2. */
  attach(canvas: HTMLCanvasElement): () => void {
    const viewer = new Viewer(canvas);
    this.viewer = viewer;
    const sizes = new ResizeObserver(() =>
      viewer.resize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio),
    );
    sizes.observe(canvas);
    const stopFollowing = effect(() => {
      viewer.speed = speed.value;
    });
    if (this.shown) void this.show(this.shown.glb, this.shown.clip);
    return () => {
      stopFollowing();
      sizes.disconnect();
      cancelAnimationFrame(this.request);
      this.viewer = undefined;
      viewer.dispose();
    };
  }

  /** Shows a take, and plays it unless the user prefers less motion. */
  async show(glb: Uint8Array, clip?: string): Promise<void> {
    this.shown = { glb, clip };
    const { viewer } = this;
    await viewer?.load(glb);
    if (!viewer || viewer !== this.viewer) return;
    if (clip !== undefined) viewer.selectClip(clip);
    if (playsUnasked()) viewer.play();
    this.follow();
  }

  select(clip: string): void {
    if (this.shown) this.shown.clip = clip;
    this.viewer?.selectClip(clip);
    this.follow();
  }

  play(): void {
    this.viewer?.play();
    this.follow();
  }

  pause(): void {
    this.viewer?.pause();
    this.follow();
  }

  seek(seconds: number): void {
    this.viewer?.seek(seconds);
    this.follow();
  }

  step(frames: number): void {
    this.pause();
    const frame = Math.round(this.time.peek() * this.fps) + frames;
    this.seek(Math.min(frame / this.fps, this.duration.peek()));
  }

  private follow(): void {
    cancelAnimationFrame(this.request);
    const { viewer } = this;
    if (!viewer) return;
    batch(() => {
      this.playing.value = viewer.playing;
      this.time.value = viewer.time;
      this.duration.value = viewer.duration;
      this.clip.value = viewer.clip;
      if (viewer.clips.join('\n') !== this.clips.peek().join('\n')) this.clips.value = viewer.clips;
    });
    if (viewer.playing) this.request = requestAnimationFrame(() => this.follow());
  }
}
