// What is drawn over a rigid scene, besides its paths.
import type { ComponentChildren, JSX } from 'preact';
import { most, times } from '../../../core/numbers.ts';
import { add, applyPose, byAxis, type Vec3 } from '../../../core/vector.ts';
import type { Region } from '../../../worlds/rigid/setup.ts';
import type { Director } from '../director.ts';
import { lineThrough, type Pixel, type Project } from '../paths.tsx';
import { positionAt } from '../take.ts';
import { between } from '../theatre-view.tsx';
import type { Actor, Cast } from '../work/survey.ts';

const RING_SIDES = 40;
/** The radius about a body that is kept clear, in its thicknesses. */
const HOLE = 0.6;
/** The corners of a box, in an order that goes along all of its edges. Bit k of each is its side on axis k. */
const TOUR = [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4];

/** A sphere is shown by its equator. */
function outlineOf({ pose, half, radius }: Region): Vec3[] {
  if (radius === 0)
    return TOUR.map((corner) =>
      applyPose(
        pose,
        byAxis((axis) => ((corner >> axis) & 1 ? 1 : -1) * half[axis]),
      ),
    );
  return times(RING_SIDES + 1, (side) => {
    const angle = (2 * Math.PI * side) / RING_SIDES;
    return add(pose.position, [radius * Math.cos(angle), 0, radius * Math.sin(angle)]);
  });
}

/** Where a ball of this radius is in the picture, and its radius there. */
function seenAs(position: Vec3, radius: number, project: Project): { at: Pixel; radius: number } {
  const at = project(position);
  return {
    at,
    radius: most(times(3, (axis) => between(at, project(position.with(axis, position[axis] + radius) as Vec3)))),
  };
}

export function RegionMark({ region, project, isGoal }: { region: Region; project: Project; isGoal: boolean }) {
  const { at, radius } = seenAs(region.pose.position, region.radius, project);
  return (
    <g class={isGoal ? 'zone wanted' : 'zone'}>
      <path d={lineThrough(outlineOf(region), project)} />
      {radius > 0 && <circle cx={at[0]} cy={at[1]} r={radius} />}
    </g>
  );
}

/** Each body as it is seen now, with its thickness as the radius. */
export function bodiesSeen(
  director: Director,
  { bodies }: Cast,
  project: Project,
): { body: Actor; at: Pixel; radius: number }[] {
  const tracks = director.shown.value?.trace.tracks ?? [];
  return bodies
    .slice(0, tracks.length)
    .map((body, index) => ({
      body,
      ...seenAs(positionAt(tracks[index], director.clock.time.value), body.size, project),
    }))
    .filter(({ radius }) => Number.isFinite(radius));
}

interface Staged {
  director: Director;
  cast: Cast;
  project: Project;
}

function Holes({ director, cast, project }: Staged): JSX.Element {
  return (
    <g fill="#000">
      {bodiesSeen(director, cast, project).map(({ body, at, radius }) => (
        <circle key={body.name} cx={at[0]} cy={at[1]} r={HOLE * radius} />
      ))}
    </g>
  );
}

/** Keeps what it holds off the bodies, so that a die's face can be read. */
export function BehindBodies({ children, ...staged }: Staged & { children: ComponentChildren }): JSX.Element {
  return (
    <>
      <mask id="off-bodies" maskUnits="userSpaceOnUse">
        <rect width="100%" height="100%" fill="#fff" />
        <Holes {...staged} />
      </mask>
      <g mask="url(#off-bodies)">{children}</g>
    </>
  );
}

/** Rings that follow the chosen bodies. */
export function Halos({ director, cast, project, members }: Staged & { members: Actor[] }): JSX.Element {
  const chosen = bodiesSeen(director, cast, project).filter(({ body }) => members.includes(body));
  return (
    <g class="halos">
      {chosen.map(({ body, at, radius }) => (
        <circle key={body.name} cx={at[0]} cy={at[1]} r={2 + radius * Math.max(1, (0.6 * body.length) / body.size)} />
      ))}
    </g>
  );
}
