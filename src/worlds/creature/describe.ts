// What was found in a character, as facts for a report.
import { brief, fourFigures, toFigures } from '../../core/numbers.ts';
import type { Vec3 } from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import { whyNot } from './ability.ts';
import type { Body, Build, Leg } from './body/body.ts';
import type { Creature } from './body/creature.ts';
import type { Bone } from './body/figure.ts';
import { briefDirection, facingOf, metersPerUnit } from './coordinates.ts';
import { exerciseOf, secondsOf } from './exercise.ts';
import type { Cast } from './load.ts';
import { roleOf } from './role.ts';
import { ACTIONS, type ActionName, type CreatureScene, clipStem } from './schema.ts';

type Label = string | number;
type Side = 'left' | 'right';

export type CreatureFacts = {
  character: string;
  forward: Vec3;
  metersPerUnit: number;
  /** In metres. */
  height: number;
  /** In kilograms. */
  mass: number;
  build: Build;
  /** A biped's legs have no `position`. */
  legs: { side: Side; position?: 'hind' | 'middle' | 'fore'; bones: Label[] }[];
  spine: Label[];
  neck: Label[];
  tail: Label[];
  arms: { side: Side; bones: Label[] }[];
  attached: { bone: Label; to: Label }[];
  /** The first bone of each rigid piece, in the order of the ids in its tracks. */
  links: Label[];
  hinges: number;
  /** Each action's natural speed in metres a second, or why the body cannot do it. */
  actions: Record<string, { possible: true; speed: number } | { possible: false; reason: string }>;
  genomes: { clip: string; action: ActionName; controller: string; generation: number; fitness: number }[];
};

const labels = (bones: Bone[]): Label[] => bones.map(({ label }) => label);

const sideName = (side: number): Side => (side > 0 ? 'left' : 'right');

function positionOf({ legs }: Body, { side, pair }: Leg): Pick<CreatureFacts['legs'][number], 'position'> {
  const last = legs.filter((leg) => leg.side === side).length - 1;
  if (last === 0) return {};
  return { position: pair === 0 ? 'hind' : pair === last ? 'fore' : 'middle' };
}

/** The parts of the body, with the bones that a scene would list for each. */
export function partsOf(
  creature: Creature,
): Pick<CreatureFacts, 'legs' | 'spine' | 'neck' | 'tail' | 'arms' | 'attached'> {
  const { body, anatomy, figure, linkOf, attached } = creature;
  const bonesOf = ({ links }: Leg): Bone[] =>
    anatomy.legs.find((bones) => bones.some((bone) => linkOf.get(bone) === links[0])) as Bone[];
  return {
    legs: body.legs.map((leg) => ({ side: sideName(leg.side), ...positionOf(body, leg), bones: labels(bonesOf(leg)) })),
    spine: labels(body.legs.length > 0 ? anatomy.spine : [figure.root, ...anatomy.spine]),
    neck: labels(anatomy.neck),
    tail: labels(anatomy.tail),
    arms: anatomy.arms.map((arm, at) => ({ side: sideName(body.arms[at].side), bones: labels(arm) })),
    attached: attached.map(({ bone, to }) => ({ bone: bone.label, to: to.label })),
  };
}

function abilityAt(body: Body, name: ActionName): CreatureFacts['actions'][string] {
  const exercise = exerciseOf(body, { name, turnRate: 0 }, 'plan', 0);
  const reason = whyNot(exercise);
  if (reason) return { possible: false, reason };
  return { possible: true, speed: brief((exercise.course.speed * body.metres) / secondsOf(body)) };
}

/** It also checks the genome that `bake` would play. */
export function describeScene(scene: CreatureScene, cast: Cast, context: WorldContext): CreatureFacts {
  const { creature } = cast;
  const { body } = creature;
  roleOf(scene, cast, context);
  return {
    character: cast.character.name,
    forward: briefDirection(facingOf(creature)),
    metersPerUnit: toFigures(metersPerUnit(creature), 9),
    height: fourFigures(body.height * body.metres),
    mass: fourFigures(creature.kilograms),
    build: body.build,
    ...partsOf(creature),
    links: body.links.map(({ bone }) => bone),
    hinges: body.hinges.length,
    actions: Object.fromEntries(ACTIONS.map((name) => [name, abilityAt(body, name)])),
    genomes: scene.genomes.map(({ action, controller, generation, fitness }) => ({
      clip: clipStem(action),
      action: action.name,
      controller,
      generation,
      fitness,
    })),
  };
}
