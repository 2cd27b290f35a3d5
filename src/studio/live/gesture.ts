import { signal } from '@preact/signals';
import { Plane, Vector3 } from 'three';
import type { Hand, Tool } from '../../core/hand.ts';
import { distance, type Vec3 } from '../../core/vector.ts';
import type { Moment, RunFacts } from './types.ts';
import type { Spot, Viewpoint } from './viewpoint.ts';

/** Points this near the pointer are as good as under it, and the nearest to the eye is taken. In half heights. */
const UNDER = 0.03;

/** Turns the presses and moves of a pointer into a `Hand` for each frame. */
export class Gesture {
  readonly isDown = signal(false);
  private readonly viewpoint: Viewpoint;
  private presses = 0;
  /** It outlasts the press until a frame has seen its last move. */
  private stroke?: { hand: Hand; plane: Plane; lowest: number };

  constructor(viewpoint: Viewpoint) {
    this.viewpoint = viewpoint;
  }

  /**
   * `size` is the brush's radius, and `reach` how far off a drag finds something to hold, both in half heights of the
   * pane. Gives whether the press has caught anything.
   */
  press(
    tool: Tool,
    spot: Spot,
    { size, reach }: { size: number; reach: number },
    facts: RunFacts,
    moment: Moment,
  ): boolean {
    const { viewpoint } = this;
    const { min, max } = viewpoint.bounds;
    const positions = moment.readings?.positions ?? new Float32Array();
    const held = tool === 'drag' ? this.pick(spot, positions, reach) : undefined;
    if (tool === 'drag' && held === undefined) return false;
    const through =
      held === undefined
        ? new Vector3(...min).lerp(new Vector3(...max), 0.5)
        : new Vector3().fromArray(positions, 3 * held);
    const facing = facts.setting === 'plane' ? new Vector3(0, 0, 1) : viewpoint.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(facing, through);
    const at = through.toArray() as Vec3;
    const radius = size * viewpoint.halfHeightAt(through);
    const hand: Hand = { tool, press: ++this.presses, anchor: at, from: at, to: at, sight: [0, 0, 1], radius, held };
    const unseen = this.stroke?.hand;
    this.stroke = { hand, plane, lowest: tool === 'drag' && facts.setting === 'floor' ? min[1] : -Infinity };
    this.isDown.value = true;
    this.move(spot);
    hand.anchor = hand.to;
    // Taps of a key may come faster than frames, and then make one stroke.
    hand.from = unseen?.tool === 'stir' && distance(unseen.to, hand.to) < radius ? unseen.from : hand.to;
    return true;
  }

  move(spot: Spot): void {
    if (!this.stroke || !this.isDown.peek()) return;
    const { hand, plane, lowest } = this.stroke;
    const ray = this.viewpoint.rayThrough(spot);
    const point = ray.intersectPlane(plane, new Vector3());
    if (!point) return;
    hand.to = [point.x, Math.max(point.y, lowest), point.z];
    hand.sight = ray.direction.toArray() as Vec3;
  }

  release(): void {
    this.isDown.value = false;
  }

  cancel(): void {
    this.release();
    this.stroke = undefined;
  }

  /** What the pointer has done since the last call. */
  take(): Hand | undefined {
    const { stroke } = this;
    if (!stroke) return undefined;
    const hand = { ...stroke.hand };
    stroke.hand.from = hand.to;
    if (!this.isDown.peek()) this.stroke = undefined;
    // A rod that has stopped, and is on its way out, would only undo the stroke.
    return !this.stroke && hand.tool === 'stir' && hand.from === hand.to ? undefined : hand;
  }

  private pick([x, y]: Spot, positions: Float32Array, reach: number): number | undefined {
    const { camera, toView } = this.viewpoint;
    camera.updateMatrixWorld();
    const toPane = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).multiply(toView);
    const point = new Vector3();
    let best = { id: -1, away: reach, depth: -Infinity };
    for (let id = 0; 3 * id < positions.length; id++) {
      point.fromArray(positions, 3 * id).applyMatrix4(toPane);
      const away = Math.max(UNDER, Math.hypot((point.x - x) * camera.aspect, point.y - y));
      const isBetter = away < best.away || (away === best.away && point.z < best.depth);
      if (isBetter && Math.abs(point.z) < 1) best = { id, away, depth: point.z };
    }
    return best.id < 0 ? undefined : best.id;
  }
}
