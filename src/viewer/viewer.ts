import { Box3, PerspectiveCamera, Vector2, Vector3, type WebGLRenderer } from 'three';
import { badInput } from '../core/errors.ts';
import { HOLD, timeWithin } from './clips.ts';
import { cornersOf, FIELD_OF_VIEW, homeView, type Subject } from './framing.ts';
import { loadModel } from './load.ts';
import type { Model } from './model.ts';
import { LOWEST_ORBIT, Orbit } from './orbit.ts';
import { createRenderer, Painter } from './painter.ts';
import { DEFAULT_FPS } from './stated.ts';

const EMPTY_BOX = new Box3(new Vector3(-0.6, 0, -0.6), new Vector3(0.6, 1, 0.6));
/** How close the camera may come. A prop can be a hundredth of its stage. */
const NEAREST = { usual: 0.2, props: 0.02 };
const MOST_NAMES = 12;
const NOTHING: Subject = { box: EMPTY_BOX, outline: cornersOf(EMPTY_BOX), isCreature: false };

/**
 * Plays an animated GLB in a canvas, on a lit floor. Water is drawn as water, and a creature is followed as it goes.
 * Dragging orbits the camera, as do the arrow keys if the canvas has the focus.
 *
 * @example
 * const viewer = new Viewer(canvas);
 * await viewer.load('splash.glb');
 * viewer.play();
 */
export class Viewer {
  /** How fast it plays: 1 is real time. */
  speed = 1;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 200);
  readonly #orbit: Orbit;
  readonly #painter: Painter;
  #model?: Model;
  /** Seconds since the clip began. In a creature's loop it counts on through the cycles. */
  #time = 0;
  #playing = false;
  /** When `#time` was last set, by the page's clock, in milliseconds. */
  #clock = 0;
  #pendingDraw?: number;
  /** Counts calls that make a load in flight stale. */
  #generation = 0;

  /** Draws at the canvas's `width` and `height`. Throws a `GambolError` if the browser has no WebGL2. */
  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = createRenderer(canvas);
    this.#painter = new Painter(this.#renderer);
    const reach = { minDistance: NEAREST.usual, maxDistance: 60 };
    this.#orbit = new Orbit(this.#camera, canvas, reach, () => this.#requestDraw());
    this.resize(canvas.width, canvas.height);
  }

  /** The names of the file's animations, in its order. A name that repeats is given a number. */
  get clips(): string[] {
    return this.#model?.clips.map((clip) => clip.name) ?? [];
  }

  /** The name of the clip on show. At first it is Gambol's first travelling clip, or else the file's first. */
  get clip(): string | undefined {
    return this.#model?.clip?.name;
  }

  /** The length of the clip, or of one cycle of a loop, in seconds. 0 for a still. */
  get duration(): number {
    return this.#model?.clip?.duration ?? 0;
  }

  /** The take's frames a second, or 30 for a file that does not say. */
  get fps(): number {
    return this.#model?.fps ?? DEFAULT_FPS;
  }

  /** The time on show, in seconds, from 0 to `duration`. */
  get time(): number {
    return timeWithin(this.#model?.clip, this.#time);
  }

  get playing(): boolean {
    return this.#playing;
  }

  /**
   * Shows a GLB, from a URL or its bytes, paused at time 0 and framed. If it cannot be read, this rejects with a
   * `GambolError` and the previous file stays. Of two loads that overlap, the later one wins.
   */
  async load(source: string | URL | ArrayBuffer | Uint8Array): Promise<void> {
    const generation = ++this.#generation;
    const model = await loadModel(source);
    if (generation !== this.#generation) return model.dispose();
    this.#model?.dispose();
    this.#model = model;
    this.#orbit.controls.minDistance = model.ofProps || model.particles ? NEAREST.props : NEAREST.usual;
    this.#orbit.controls.maxPolarAngle = model.particles ? Math.PI : LOWEST_ORBIT;
    this.#painter.show(model);
    this.#time = 0;
    this.#playing = false;
    this.#orbit.reclaim();
    this.#frame();
  }

  /**
   * Shows one of `clips` from its start, playing or paused as before. Throws a `GambolError` if there is no such clip.
   *
   * @example
   * viewer.selectClip('trot-travel-loop');
   */
  selectClip(name: string): void {
    const model = this.#model;
    const clip = model?.clips.find((clip) => clip.name === name);
    if (!model || !clip) {
      const { clips } = this;
      const some = clips.slice(0, MOST_NAMES).join(', ') + (clips.length > MOST_NAMES ? ', …' : '');
      const fix = clips.length > 0 ? `Give one of: ${some}.` : 'Load a file that has clips.';
      throw badInput(`there is no clip "${name}". ${fix}`, { place: 'selectClip' });
    }
    model.select(clip);
    this.#painter.show(model);
    this.#time = 0;
    this.#clock = performance.now();
    this.#frame();
  }

  /** Plays in real time, over and over. A creature's loop goes on along its way, and never jumps back. */
  play(): void {
    if (this.#playing) return;
    this.#playing = true;
    this.#clock = performance.now();
    this.#requestDraw();
  }

  pause(): void {
    this.#playing = false;
  }

  /**
   * Goes to a time in seconds and draws it before returning, so the canvas can be copied. The time is held within the
   * clip, except that a creature's loop goes on into later cycles.
   */
  seek(time: number): void {
    if (Number.isNaN(time)) throw badInput('the time is NaN. Give a number of seconds.', { place: 'seek' });
    const endless = this.#model?.clip?.facts?.loop && Number.isFinite(time);
    this.#time = Math.min(Math.max(time, 0), endless ? Infinity : this.duration);
    this.#clock = performance.now();
    this.#draw();
  }

  /** Sets the size of the picture, in device pixels. The size of the canvas on the page is left to CSS. */
  resize(width: number, height: number): void {
    const size = new Vector2(width, height).round().max(new Vector2(1, 1));
    this.#renderer.setSize(size.x, size.y, false);
    this.#painter.resize(size.x, size.y);
    this.#camera.aspect = size.x / size.y;
    this.#camera.updateProjectionMatrix();
    this.#frame();
  }

  /** Stops, and frees the GPU's memory and the canvas's listeners. The viewer cannot be used again. */
  dispose(): void {
    this.#generation++;
    this.#playing = false;
    this.#cancelDraw();
    this.#orbit.dispose();
    this.#model?.dispose();
    this.#model = undefined;
    this.#painter.dispose();
    this.#renderer.dispose();
  }

  #frame(): void {
    const subject = this.#model ?? NOTHING;
    this.#orbit.frame(subject.outline, homeView(subject));
    this.#requestDraw();
  }

  #requestDraw(): void {
    this.#pendingDraw ??= requestAnimationFrame(() => {
      if (this.#playing) this.#advance();
      this.#draw();
    });
  }

  #cancelDraw(): void {
    if (this.#pendingDraw !== undefined) cancelAnimationFrame(this.#pendingDraw);
    this.#pendingDraw = undefined;
  }

  #advance(): void {
    const now = performance.now();
    const time = this.#time + (this.speed * (this.#model?.pace ?? 1) * (now - this.#clock)) / 1000;
    this.#clock = now;
    const facts = this.#model?.clip?.facts;
    // A take's last frame starts at `duration`, and gets its full share of the time.
    const lastFrame = this.#model?.cloth?.loops && this.duration > 0 ? 0 : 1 / this.fps;
    this.#time = facts?.loop ? time : time % (this.duration + (facts || this.#model?.ofProps ? HOLD : lastFrame));
  }

  #draw(): void {
    this.#cancelDraw();
    this.#model?.pose(this.#time);
    this.#camera.near = Math.min(0.05, this.#orbit.controls.getDistance() / 4);
    this.#camera.updateProjectionMatrix();
    this.#painter.draw(this.#camera, this.#orbit.controls.target);
    if (this.#playing) this.#requestDraw();
  }
}
