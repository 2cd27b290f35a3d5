import { Box3, Matrix4, MOUSE, PerspectiveCamera, Ray, TOUCH, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { type Bounds, distance, mix } from '../../core/vector.ts';
import { cornersOf, FIELD_OF_VIEW, framePoints, homeView } from '../../viewer/framing.ts';
import { LOWEST_ORBIT } from '../../viewer/orbit.ts';
import type { RunFacts } from './types.ts';

/** How much of the picture the scene fills. The rest is room for a hand. */
const FILL = 0.86;
/** The share of the way to the bounds of a new frame that the view goes. */
const FOLLOWING = 0.25;

/** A point of a pane, from −1 to 1 rightward and upward. */
export type Spot = [x: number, y: number];

/**
 * The one camera of all the panes. It is in the viewer's space, where `bounds` stand centred on y = 0 with a diagonal
 * of 2.
 */
export class Viewpoint {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.02, 200);
  readonly target = new Vector3();
  /** From the scene's space. */
  readonly toView = new Matrix4();
  bounds: Bounds = { min: [0, 0, 0], max: [1, 1, 1] };
  private readonly controls = new Set<OrbitControls>();
  private readonly onChange: () => void;
  private facts?: RunFacts;
  /** Once the user has moved the camera, it stays where it is. */
  private orbited = false;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  /** Lets the pointer move the camera from this element. Gives the function that ends that. */
  attach(element: HTMLElement): () => void {
    const held = this.camera.position.clone();
    const controls = new OrbitControls(this.camera, element);
    this.camera.position.copy(held);
    Object.assign(controls, { target: this.target, minDistance: 0.1, maxDistance: 60 });
    controls.addEventListener('change', this.onChange);
    controls.addEventListener('start', () => {
      this.orbited = true;
    });
    const sizes = new ResizeObserver(() => {
      this.camera.aspect = element.clientWidth / element.clientHeight || 1;
      this.camera.updateProjectionMatrix();
      this.frame();
    });
    sizes.observe(element);
    this.controls.add(controls);
    this.frame();
    return () => {
      sizes.disconnect();
      controls.dispose();
      this.controls.delete(controls);
    };
  }

  /** Gives the first button or finger to a hand, or takes it back. The wheel and two fingers still move the camera. */
  lend(isLent: boolean): void {
    for (const { mouseButtons, touches } of this.controls) {
      mouseButtons.LEFT = isLent ? null : MOUSE.ROTATE;
      touches.ONE = isLent ? null : TOUCH.ROTATE;
    }
  }

  begin(facts: RunFacts, bounds: Bounds): void {
    this.facts = facts;
    this.fit(bounds);
  }

  /** Eases toward the bounds. The floor goes down at once, since it would hide what is under it. */
  follow({ min, max }: Bounds): void {
    const { bounds } = this;
    if (distance(min, bounds.min) + distance(max, bounds.max) <= 1e-3 * distance(min, max)) return;
    const low = mix(bounds.min, min, FOLLOWING);
    this.fit({ min: [low[0], min[1], low[2]], max: mix(bounds.max, max, FOLLOWING) });
  }

  /** Angles are in radians. A `zoom` above 1 comes closer. */
  turn(left: number, up: number, zoom = 1): void {
    const [controls] = this.controls;
    this.orbited = true;
    this.camera.position.lerp(this.target, 1 - 1 / zoom);
    controls?.rotateLeft(left);
    controls?.rotateUp(up);
  }

  home(): void {
    this.orbited = false;
    this.frame();
  }

  /** In the scene's space. */
  rayThrough([x, y]: Spot): Ray {
    const { camera } = this;
    camera.updateMatrixWorld();
    const direction = new Vector3(x, y, 0.5).unproject(camera).sub(camera.position).normalize();
    return new Ray(camera.position.clone().applyMatrix4(this.toView.clone().invert()), direction);
  }

  /** The length in the scene that spans half a pane's height, at a point of the scene. */
  halfHeightAt(point: Vector3): number {
    const depth = -point.clone().applyMatrix4(this.toView).applyMatrix4(this.camera.matrixWorldInverse).z;
    return depth / this.camera.projectionMatrix.elements[5] / this.toView.elements[0];
  }

  private fit(bounds: Bounds): void {
    const { min, max } = bounds;
    const scale = 2 / distance(min, max);
    this.bounds = bounds;
    this.toView.makeScale(scale, scale, scale);
    this.toView.setPosition(new Vector3((min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2).multiplyScalar(-scale));
    this.frame();
  }

  private frame(): void {
    const { facts, bounds } = this;
    if (!this.orbited) {
      const box = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max)).applyMatrix4(this.toView);
      // Orbits and galaxies are round, and leave the corners of their box empty.
      const isRound = facts?.setting === 'space' && !facts.cell;
      const outline = cornersOf(box).map((corner) => corner.lerp(box.getCenter(new Vector3()), isRound ? 0.15 : 0));
      const view = homeView({ box, outline, isCreature: false, view: facts?.view });
      const elevation = Math.max(-89, Math.min(89, view.elevation));
      this.target.copy(framePoints(this.camera, outline, { ...view, elevation, fill: FILL }));
    }
    for (const controls of this.controls) {
      controls.maxPolarAngle = facts?.setting === 'floor' ? LOWEST_ORBIT : Math.PI;
      controls.update();
    }
    this.onChange();
  }
}
