// A motion is what is left when the body is taken away: how the file's own nodes move, in its own coordinates.
import { fromBase64, toBase64 } from '../../../core/base64.ts';
import { badInput } from '../../../core/errors.ts';
import { fraction } from '../../../core/numbers.ts';
import type { ClipFacts, Rig } from '../../../core/rig.ts';
import { chain } from '../../../core/rotation.ts';
import { DEGREE } from '../../../core/trigonometry.ts';
import { inverseOf, type Pose, rotate, scale, Z } from '../../../core/vector.ts';
import type { Creature } from '../body/creature.ts';
import { type Bone, branchOf } from '../body/figure.ts';
import { Placed, type Posture } from '../body/posture.ts';
import { secondsOf } from '../exercise.ts';
import type { StoredMotion } from '../schema.ts';
import type { Cycle } from './cycle.ts';
import { boneMover } from './plant-feet.ts';

/** A motion as it is stored, less the digest of what it came from. */
type PackedMotion = Omit<StoredMotion, 'source'>;

export interface Motion extends Omit<ClipFacts, 'action' | 'travel'> {
  seconds: number;
  /** The nodes that move otherwise than their parents. */
  nodes: number[];
  /** For each key, evenly spread from 0 to `seconds`, how each of those nodes has moved from rest. */
  moves: Pose[][];
}

/** A position and a rotation. */
const MOVE_WIDTH = 7;

/** The bones that do not simply go with their parents in the file. */
export function movingBones({ rig, figure, linkOf }: Creature): Bone[] {
  const bones = branchOf(figure.root);
  return bones.filter((bone) => {
    const parent = bones.find(({ node }) => node === rig.nodes[bone.node].parent);
    return (
      !parent ||
      linkOf.get(parent) !== linkOf.get(bone) ||
      `${Object.values(parent.move)}` !== `${Object.values(bone.move)}`
    );
  });
}

export function movesOf(creature: Creature, bones: Bone[], posture: Posture): Pose[] {
  const { body, placement, unit } = creature;
  const moveOf = boneMover(creature, new Placed(body, posture));
  const back = inverseOf(placement);
  return bones
    .map(moveOf)
    .map(({ position, rotation }) => chain(placement, chain({ position: scale(position, unit), rotation }, back)));
}

export function motionOf(creature: Creature, cycle: Cycle): Motion {
  const { body, placement, unit } = creature;
  const { postures, loop, footfalls } = cycle;
  const seconds = cycle.period * secondsOf(body);
  const bones = movingBones(creature);
  const motion: Motion = {
    seconds,
    loop,
    forward: rotate(placement.rotation, Z),
    origin: placement.position,
    speed: (cycle.speed * unit) / secondsOf(body),
    turnRate: cycle.turnRate / DEGREE / secondsOf(body),
    footfalls: footfalls.flatMap(({ down, duty }, at) =>
      duty < 1 ? { foot: body.legs[at].name, down: fraction(down) * seconds, up: fraction(down + duty) * seconds } : [],
    ),
    nodes: bones.map(({ node }) => node),
    moves: [...postures, ...(loop ? [postures[0]] : [])].map((posture) => movesOf(creature, bones, posture)),
  };
  // A stored motion has 32-bit numbers. Rounding now makes it give the very same clips.
  return readMotion(storeMotion(motion), creature.rig, 'motion');
}

/** `moves` becomes base64 of little-endian 32-bit floats: x, y, z and a quaternion, for each node of each key. */
export function storeMotion({ moves, ...facts }: Motion): PackedMotion {
  const values = moves.flat().flatMap(({ position, rotation }) => [...position, ...rotation]);
  const view = new DataView(new ArrayBuffer(4 * values.length));
  for (const [at, value] of values.entries()) view.setFloat32(4 * at, value, true);
  return { ...facts, keys: moves.length, moves: toBase64(new Uint8Array(view.buffer)) };
}

export function readMotion({ keys, moves, ...facts }: PackedMotion, rig: Rig, place: string): Motion {
  const { nodes } = facts;
  const view = new DataView(fromBase64(moves).buffer);
  if (view.byteLength !== 4 * MOVE_WIDTH * keys * nodes.length || nodes.some((node) => node >= rig.nodes.length))
    throw badInput('is damaged, or was made for another character. Remove it, or evolve again.', { place });
  const moveAt = (index: number): Pose => {
    const part = (at: number): number => view.getFloat32(4 * (MOVE_WIDTH * index + at), true);
    return { position: [part(0), part(1), part(2)], rotation: [part(3), part(4), part(5), part(6)] };
  };
  return {
    ...facts,
    moves: Array.from({ length: keys }, (_, key) => nodes.map((_, at) => moveAt(key * nodes.length + at))),
  };
}
