// From a checked scene to its `Setup`.
import { badInput } from '../../../core/errors.ts';
import { least, most } from '../../../core/numbers.ts';
import { frameCount, stepsInFrame } from '../../../core/scene.ts';
import { scale, subtract, unit } from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { RigidScene } from '../schema.ts';
import { type Body, type Fixture, type Launch, type Region, type Setup, VARIED } from '../setup.ts';
import { boundsOf, type Form, formOf, moveSolid, poseAt, threeOf } from './forms.ts';
import { copiesOf } from './repeat.ts';
import { suitableStep } from './time-step.ts';

const MOST_BODIES = 1000;
const MOST_FIXED_SOLIDS = 20_000;
const MOST_REGIONS = 20_000;
const FAR = 1e9;

/** A setup, with the form of each item of the scene for drawing. */
export interface Assembly {
  setup: Setup;
  /** For each body of the setup. */
  bodyForms: Form[];
  /** For each item of the scene's `scenery`. */
  sceneryForms: Form[];
}

function bodiesOf(spec: RigidScene['bodies'][number], form: Form, scene: RigidScene, place: string): Body[] {
  const { die, density = 1000, mass, friction, restitution, velocity, spin, rotation, repeat } = spec;
  const { min, max } = boundsOf(form.solids);
  const sides = subtract(max, min);
  const isRound = !die && form.solids.some(({ type }) => type !== 'box');
  const radii = form.solids.flatMap((solid) => ('radius' in solid ? solid.radius : []));
  const vary = Object.fromEntries(VARIED.map((part) => [part, threeOf(spec.vary[part] ?? scene.vary[part] ?? 0)]));
  return copiesOf(spec, place).map(({ name, position }, copy) => ({
    name,
    place,
    groups: [spec.group ?? [], repeat ? spec.name : []].flat(),
    solids: form.solids,
    size: Math.max(least(sides), most(sides) / 8),
    die,
    up: unit(spec.up),
    density,
    mass,
    friction,
    restitution,
    rolling: isRound ? spec.rollingResistance * (radii.length > 0 ? most(radii) : least(sides) / 2) : 0,
    release: spec.release + copy * (repeat?.delay ?? 0),
    launch: { position, rotation, velocity, spin },
    vary: vary as Launch,
  }));
}

function regionsOf(scene: RigidScene): Region[] {
  const taken = new Set<string>();
  return scene.regions.flatMap((spec, index) =>
    copiesOf(spec, `regions[${index}]`).map(({ name, position }) => {
      if (taken.has(name))
        throw badInput(`another region is also called "${name}". Rename one.`, { place: `regions[${index}].name` });
      if (taken.add(name).size > MOST_REGIONS)
        throw badInput(`brings the regions to over ${MOST_REGIONS}, the most that there can be. Use fewer.`, {
          place: `regions[${index}]`,
        });
      const half = scale(threeOf(spec.box?.size ?? 0), 0.5);
      return { name, pose: poseAt(position, spec.rotation), half, radius: spec.sphere?.radius ?? 0 };
    }),
  );
}

/** A name may mean one body, one group, one piece of scenery or the floor. */
function checkNames(bodies: Body[], scene: RigidScene): void {
  const meanings = new Map([['floor', 'the floor']]);
  const claim = (name: string, meaning: string, place: string): void => {
    const other = meanings.get(name);
    if (other && (other !== meaning || meaning === 'a body'))
      throw badInput(`"${name}" is already the name of ${other}. Choose another.`, { place });
    meanings.set(name, meaning);
  };
  for (const { name, place } of bodies) claim(name, 'a body', `${place}.name`);
  for (const { groups, place } of bodies) for (const group of groups) claim(group, 'a group', place);
  for (const [index, { name }] of scene.scenery.entries()) claim(name, 'scenery', `scenery[${index}].name`);
}

/** `step` is that of a stored take. Without it, a frame is cut into equal steps. */
export async function assemble(scene: RigidScene, context: WorldContext, step?: number): Promise<Assembly> {
  const bodies: Body[] = [];
  const bodyForms: Form[] = [];
  for (const [index, spec] of scene.bodies.entries()) {
    const place = `bodies[${index}]`;
    const form = await formOf(spec, { context, place });
    for (const body of bodiesOf(spec, form, scene, place)) bodyForms[bodies.push(body) - 1] = form;
    if (bodies.length > MOST_BODIES)
      throw badInput(`brings the bodies to ${bodies.length}, and the most is ${MOST_BODIES}. Use fewer.`, { place });
  }
  checkNames(bodies, scene);

  const names = [...bodies.map(({ name }) => name), 'floor', ...new Set(scene.scenery.map(({ name }) => name))];
  const fixtures: Fixture[] = [
    { id: bodies.length, solids: [], bounds: { min: [-FAR, -FAR, -FAR], max: [FAR, 0, FAR] }, ...scene.floor },
  ];
  const sceneryForms: Form[] = [];
  const shell = 0.02 * least(bodies.map(({ size }) => size));
  let fixedSolids = 0;
  for (const [index, spec] of scene.scenery.entries()) {
    const place = `scenery[${index}]`;
    const form = await formOf(spec, { context, place, shell });
    const copies = copiesOf(spec, place);
    fixedSolids += copies.length * form.solids.length;
    if (fixedSolids > MOST_FIXED_SOLIDS)
      throw badInput(
        `brings the scenery to ${fixedSolids} shapes and triangles, and the most is ${MOST_FIXED_SOLIDS}. Use fewer.`,
        { place },
      );
    const solids = copies.flatMap(({ position }) =>
      form.solids.map((solid) => moveSolid(solid, poseAt(position, spec.rotation))),
    );
    const { friction, restitution } = spec;
    fixtures.push({ id: names.indexOf(spec.name), solids, bounds: boundsOf(solids), friction, restitution });
    sceneryForms.push(form);
  }

  const { fps, gravity } = scene;
  step ??= 1 / fps / stepsInFrame(fps, scene.timeStep ?? suitableStep(bodies, gravity));
  const steps = Math.ceil((frameCount(scene) - 1) / fps / step - 1e-6) || 0;
  return {
    setup: { bodies, fixtures, names, regions: regionsOf(scene), gravity, step, steps },
    bodyForms,
    sceneryForms,
  };
}
