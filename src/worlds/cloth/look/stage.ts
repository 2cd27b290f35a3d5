import { frameCount } from '../../../core/scene.ts';
import type { Deformation, Stage } from '../../../core/take.ts';
import { type Bounds, union } from '../../../core/vector.ts';
import { obstacleProps, shownObstacles } from '../../../geometry/obstacles.ts';
import { worldBounds } from '../../../geometry/shape.ts';
import type { Setting } from '../setting.ts';
import { materialOf, type Texture } from './materials.ts';
import { type Look, sheetSkin, surfaceLook } from './surface.ts';
import { tubesLook } from './tubes.ts';

export const lookOf = (setting: Setting): Look =>
  setting.fabric.strands
    ? tubesLook(setting)
    : surfaceLook(setting.fabric, setting.skin ?? [sheetSkin(setting.fabric)]);

/** `first` is the cloth at frame 0, and `bounds` the box round it then. */
export function stageOf(setting: Setting, look: Look, first: Deformation, bounds: Bounds, texture?: Texture): Stage {
  const { scene, obstacles, floor } = setting;
  const shown = shownObstacles(obstacles);
  const { min, max } = shown.map(({ shape, motion }) => worldBounds(shape, motion.poseAt(0))).reduce(union, bounds);
  let end = 0;
  const parts = look.parts.map((part, index) => {
    const start = end;
    end += 3 * look.counts[index];
    const material = materialOf(setting, index, part.material, part.uvs && texture);
    return {
      ...part,
      material,
      positions: first.positions.slice(start, end),
      normals: first.normals.slice(start, end),
    };
  });
  return {
    fps: scene.fps,
    frames: frameCount(scene),
    bounds: { min: [min[0], Math.min(min[1], floor ?? Infinity), min[2]], max },
    props: obstacleProps(obstacles),
    hasPoints: true,
    deformable: { name: 'cloth', parts, loops: scene.loop },
  };
}
