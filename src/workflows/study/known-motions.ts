// Motions with a closed form, for trying integrators on. In each, particle 1 moves about the fixed particle 0, with a
// period of 2π.
import { cos, sin } from '../../core/trigonometry.ts';
import type { ParticlesSceneInput } from '../../worlds/particles/schema.ts';

type Phase = [x: number, y: number, vx: number, vy: number];

export interface KnownMotion {
  name: string;
  title: string;
  force: NonNullable<ParticlesSceneInput['forces']>[number];
  at(time: number): Phase;
}

export const SPRING: KnownMotion = {
  name: 'spring',
  title: 'Spring',
  force: { type: 'springs', stiffness: 1, pairs: [[0, 1]], restLength: 0 },
  at: (time) => [cos(time), 0, -sin(time), 0],
};

/** Kepler's equation, by Newton's method from a start that always converges within the first period. */
function anomalyAt(time: number, eccentricity: number): number {
  let angle = Math.PI;
  for (let turn = 0; turn < 40; turn++)
    angle -= (angle - eccentricity * sin(angle) - time) / (1 - eccentricity * cos(angle));
  return angle;
}

/** An ellipse with a semi-major axis of 1, from its nearest point. */
export const keplerOrbit = (eccentricity: number): KnownMotion => ({
  name: 'kepler',
  title: `Orbit with e = ${eccentricity}`,
  force: { type: 'gravity', constant: 1 },
  at(time) {
    const angle = anomalyAt(time, eccentricity);
    const minor = Math.sqrt(1 - eccentricity * eccentricity);
    const rate = 1 / (1 - eccentricity * cos(angle));
    return [cos(angle) - eccentricity, minor * sin(angle), -rate * sin(angle), rate * minor * cos(angle)];
  },
});
