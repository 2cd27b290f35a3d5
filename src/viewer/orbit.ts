import type { PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { framePoints, type View } from './framing.ts';

/** In radians from straight above: a floor cannot be seen from below. */
export const LOWEST_ORBIT = 0.49 * Math.PI;

/** How far each arrow key orbits, in radians leftward and upward. */
const KEY_TURNS = new Map([
  ['ArrowLeft', [0.1, 0]],
  ['ArrowRight', [-0.1, 0]],
  ['ArrowUp', [0, 0.1]],
  ['ArrowDown', [0, -0.1]],
]);

/** A camera that frames its subject, until the user moves it by the pointer or the arrow keys. */
export class Orbit {
  readonly controls: OrbitControls;
  private readonly camera: PerspectiveCamera;
  private readonly listening = new AbortController();
  private isMoved = false;

  /** `onChange` hears of every move of the camera. */
  constructor(
    camera: PerspectiveCamera,
    canvas: HTMLCanvasElement,
    reach: { minDistance: number; maxDistance: number },
    onChange: () => void,
  ) {
    this.camera = camera;
    this.controls = Object.assign(new OrbitControls(camera, canvas), reach, { maxPolarAngle: LOWEST_ORBIT });
    this.controls.addEventListener('change', () => {
      this.isMoved = true;
      onChange();
    });
    canvas.addEventListener('keydown', (event) => this.turnByKey(event), { signal: this.listening.signal });
  }

  /** Fits these points into the picture, unless the user has moved the camera. */
  frame(outline: Vector3[], view: View): void {
    if (this.isMoved) return;
    this.controls.target.copy(framePoints(this.camera, outline, view));
    this.controls.update();
    // That counted as a move.
    this.isMoved = false;
  }

  /** Lets the next `frame` take the camera back from the user. */
  reclaim(): void {
    this.isMoved = false;
  }

  dispose(): void {
    this.listening.abort();
    this.controls.dispose();
  }

  /** With Alt or ⌘, an arrow is the browser's Back or Forward. */
  private turnByKey(event: KeyboardEvent): void {
    const turn = KEY_TURNS.get(event.key);
    if (!turn || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.controls.rotateLeft(turn[0]);
    this.controls.rotateUp(turn[1]);
  }
}
