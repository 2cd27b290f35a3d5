import { frameCount } from '../../core/scene.ts';
import type { Stage, Swarm } from '../../core/take.ts';
import { type Bounds, union } from '../../core/vector.ts';
import { rangeOf } from './arrays.ts';
import type { Assembly } from './assemble.ts';
import { toBounds } from './fields.ts';
import { framerOf } from './framing.ts';
import { columnsOf } from './measures.ts';
import { swarmOf } from './swarm.ts';

/** Flat scenes are seen face on, discs and orbits from well above, and the rest from a corner. */
function viewOf({ scene, start: { system } }: Assembly, { look }: Swarm): Stage['view'] {
  const isFlatAcross = (axis: number): boolean =>
    [system.positions, system.velocities].every((values) => {
      const [least, most] = rangeOf(values, axis, 3);
      return least === most;
    });
  const faceOn = system.dimensions === 2 || (!system.cell && isFlatAcross(2));
  const fromAbove = look === 'stars' || (!system.cell && isFlatAcross(1));
  const [azimuth, elevation] = faceOn ? [0, 0] : fromAbove ? [0, 50] : [28, 20];
  return { azimuth: scene.view.azimuth ?? azimuth, elevation: scene.view.elevation ?? elevation };
}

/** The stage, and a function that grows its bounds to take in the points of a later frame. */
export function stageOf(parts: Assembly, shown: Float64Array): { stage: Stage; follow(shown: Float64Array): void } {
  const { scene, start } = parts;
  const swarm = swarmOf(parts);
  const { box } = scene.view;
  const frame = box ? (): Bounds => toBounds(box) : framerOf(scene, start.system, rangeOf(swarm.radii)[1]);
  const stage: Stage = {
    fps: scene.fps,
    frames: frameCount(scene),
    bounds: frame(shown),
    view: viewOf(parts, swarm),
    props: [],
    hasPoints: true,
    swarm,
    ...(parts.learned && { hasHitErrors: true }),
    measures: columnsOf(start.system).map(({ name, group }) => ({ name, group })),
  };
  return {
    stage,
    follow(later) {
      stage.bounds = union(stage.bounds, frame(later));
    },
  };
}
