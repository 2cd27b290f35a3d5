import { exactLinearColor } from '../../core/color.ts';
import { frameCount } from '../../core/scene.ts';
import type { Stage } from '../../core/take.ts';
import type { Vec3 } from '../../core/vector.ts';
import { obstacleProps } from '../../geometry/obstacles.ts';
import type { Setting } from './setting.ts';

const WATER_INDEX = 1.333;

export function stageOf({ scene, obstacles }: Setting): Stage {
  const [red, green, blue] = exactLinearColor(scene.surface.color);
  const tint: Vec3 = [red, green, blue];
  const refraction = { index: WATER_INDEX, tint, tintDistance: Math.max(...scene.size) / 4 };
  return {
    fps: scene.fps,
    frames: frameCount(scene),
    bounds: { min: [0, 0, 0], max: [...scene.size] },
    props: obstacleProps(obstacles, exactLinearColor),
    surface: { name: 'liquid', material: { name: 'water', color: [1, 1, 1, 1], roughness: 0.04, refraction } },
    hasPoints: scene.method === 'flip',
  };
}
