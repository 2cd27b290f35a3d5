// Turns moves in the file's coordinates into what glTF animates: each node's place in its parent's frame.
import type { Rig, RigClip, Track } from '../../../core/rig.ts';
import { between, chain, NO_MOVE, unitRotation } from '../../../core/rotation.ts';
import { DEGREE } from '../../../core/trigonometry.ts';
import {
  applyPose,
  byAxis,
  cross,
  distance,
  dot,
  inverseOf,
  length,
  multiply,
  type Pose,
  scale,
  subtract,
  unit,
  type Vec3,
  Z,
} from '../../../core/vector.ts';
import { alongCourse } from '../course.ts';
import type { Motion } from './motion.ts';

const NO_PARENT = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const column = (matrix: ArrayLike<number>, index: number): Vec3 => byAxis((row) => matrix[4 * index + row]);

const ancestors = ({ nodes }: Rig, node: number): number[] => {
  const line: number[] = [];
  for (let above = nodes[node].parent; above >= 0; above = nodes[above].parent) line.push(above);
  return line;
};

/** Returns a function that gives each node's translation and rotation in its parent's frame, from the nodes' moves. */
export function localPoser(rig: Rig, nodes: number[]): (moves: Pose[]) => Pose[] {
  const frames = nodes.map((node) => {
    const { parent, matrix, rotation } = rig.nodes[node];
    const [x, y, z, origin] = [0, 1, 2, 3].map((index) => column(rig.nodes[parent]?.matrix ?? NO_PARENT, index));
    const volume = dot(x, cross(y, z));
    const rows = [cross(y, z), cross(z, x), cross(x, y)];
    const inParent = (vector: Vec3): Vec3 => byAxis((axis) => dot(rows[axis], vector) / volume);
    const mover = nodes.indexOf(ancestors(rig, node).find((above) => nodes.includes(above)) ?? -1);
    return { mover, inParent, origin, handedness: Math.sign(volume), pivot: column(matrix, 3), rest: rotation };
  });
  return (moves) =>
    frames.map(({ mover, inParent, origin, handedness, pivot, rest }, at) => {
      const own = mover < 0 ? moves[at] : chain(inverseOf(moves[mover]), moves[at]);
      const [x, y, z, w] = own.rotation;
      const axis = scale(unit(inParent([x, y, z])), handedness * length([x, y, z]));
      return {
        position: inParent(subtract(applyPose(own, pivot), origin)),
        rotation: unitRotation(multiply([...axis, w], rest)),
      };
    });
}

/** Every node gets a rotation track. It gets a translation track if it ever leaves its place, or is in `travelling`. */
function tracksOf(rig: Rig, nodes: number[], moves: Pose[][], travelling: number[] = []): Track[] {
  const poser = localPoser(rig, nodes);
  const keys = moves.map(poser);
  const rest = poser(nodes.map(() => NO_MOVE));
  return nodes.flatMap((node, at): Track[] => {
    const rotation: Track = {
      node,
      path: 'rotation',
      values: Float32Array.from(keys.flatMap((key) => key[at].rotation)),
    };
    const { position } = rest[at];
    const shifts = keys.some((key) => distance(key[at].position, position) > 1e-3 * length(position) + 1e-9);
    if (!shifts && !travelling.includes(node)) return [rotation];
    return [
      { node, path: 'translation', values: Float32Array.from(keys.flatMap((key) => key[at].position)) },
      rotation,
    ];
  });
}

/** The joint above all that moves, if the rig has one. Engines look for root motion there. */
function carrierOf(rig: Rig, nodes: number[]): number[] {
  const lines = nodes.map((node) => ancestors(rig, node));
  const shared = lines[0].filter((above) => rig.nodes[above].joint && lines.every((line) => line.includes(above)));
  return shared.slice(-1);
}

/** The clip in place, and the clip with root motion. Their names start with `stem`. */
export function clipsOf(rig: Rig, motion: Motion, action: string, stem: string): RigClip[] {
  const { seconds, moves, nodes, ...facts } = motion;
  const times = moves.map((_, key) => (seconds * key) / (moves.length - 1));
  const start: Pose = { position: motion.origin, rotation: between(Z, motion.forward) };
  const course = { speed: motion.speed, turnRate: motion.turnRate * DEGREE };
  const carrier = carrierOf(rig, nodes);
  const all = [...carrier, ...nodes];
  const tops = all.filter((node) => !ancestors(rig, node).some((above) => all.includes(above)));
  return [false, true].map((travel) => {
    const carried = moves.map((key, at) => {
      const frame = travel ? chain(start, chain(alongCourse(course, times[at]), inverseOf(start))) : NO_MOVE;
      return [...carrier.map(() => frame), ...key.map((move) => chain(frame, move))];
    });
    return {
      name: `${stem}${travel ? '-travel' : ''}${motion.loop ? '-loop' : ''}`,
      times: Float32Array.from(times),
      tracks: tracksOf(rig, all, carried, tops),
      facts: { action, travel, ...facts },
    };
  });
}
