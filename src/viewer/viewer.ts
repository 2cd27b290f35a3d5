import { Box3, PerspectiveCamera, Vector2, Vector3, type WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { badInput } from '../core/errors.ts';
import { frameBox } from './framing.ts';
import { loadModel, type Model } from './model.ts';
import { createRenderer, Painter } from './painter.ts';

/**
 * Plays an animated GLB in a canvas, on a lit floor, with water drawn as water. Dragging orbits the camera.
 *
 * ```ts
 * const viewer = new Viewer(canvas);
 * await viewer.load('splash.glb');
 * viewer.play();
 * ```
 */
export class Viewer {
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(28, 1, 0.05, 200);
  readonly #controls: OrbitControls;
  readonly #painter: Painter;
  #model?: Model;
  #time = 0;
  #playing = false;
  /** When `#time` was last set, by the page's clock, in milliseconds. */
  #clock = 0;
  #pendingDraw?: number;
  /** Counts calls that make a load in flight stale. */
  #generation = 0;
  /** Once the user has moved the camera, resizing leaves it where it is. */
  #orbited = false;

  /** Draws at the canvas's `width` and `height`. Throws a `GambolError` if the browser has no WebGL2. */
  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = createRenderer(canvas);
    this.#painter = new Painter(this.#renderer);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.minDistance = 0.2;
    this.#controls.maxDistance = 60;
    this.#controls.maxPolarAngle = 0.49 * Math.PI;
    this.#controls.addEventListener('start', () => {
      this.#orbited = true;
    });
    this.#controls.addEventListener('change', () => this.#requestDraw());
    this.resize(canvas.width, canvas.height);
  }

  /** The length of the animation, in seconds. 0 for a still. */
  get duration(): number {
    return this.#model?.duration ?? 0;
  }

  /** The take's frames a second, or 30 for a file that does not say. */
  get fps(): number {
    return this.#model?.fps ?? 30;
  }

  /** The time on show, in seconds. */
  get time(): number {
    return Math.min(this.#time, this.duration);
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
    this.#painter.show(model);
    this.#time = 0;
    this.#playing = false;
    this.#orbited = false;
    this.#frame();
  }

  /** Plays in real time, in a loop. */
  play(): void {
    if (this.#playing) return;
    this.#playing = true;
    this.#clock = performance.now();
    this.#requestDraw();
  }

  pause(): void {
    this.#playing = false;
  }

  /** Goes to a time in seconds, held within the take, and draws it before returning, so the canvas can be copied. */
  seek(time: number): void {
    if (Number.isNaN(time)) throw badInput('the time is NaN. Give a number of seconds.', { place: 'seek' });
    this.#time = Math.min(Math.max(time, 0), this.duration);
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
    this.#controls.dispose();
    this.#model?.dispose();
    this.#model = undefined;
    this.#painter.dispose();
    this.#renderer.dispose();
  }

  #frame(): void {
    if (!this.#orbited) {
      const box = this.#model?.box ?? new Box3(new Vector3(-0.6, 0, -0.6), new Vector3(0.6, 1, 0.6));
      this.#controls.target.copy(frameBox(this.#camera, box));
      this.#controls.update();
    }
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
    const time = this.#time + (now - this.#clock) / 1000;
    this.#clock = now;
    // The last frame starts at `duration`, and gets its full share of the loop.
    this.#time = time % (this.duration + 1 / this.fps);
  }

  #draw(): void {
    this.#cancelDraw();
    this.#model?.pose(this.time);
    this.#painter.draw(this.#camera);
    if (this.#playing) this.#requestDraw();
  }
}
