// Whether a model suits a scene, and each hit in it.
import { badInput } from '../../../../core/errors.ts';
import { brief, most } from '../../../../core/numbers.ts';
import type { CollisionDesign } from '../../../../learn/collisions/design.ts';
import type { Meeting } from '../../../../learn/collisions/sample.ts';
import type { Start } from '../../start/populate.ts';

/** Radii and masses that differ by less than this share are the same. */
const ALIKE = 0.01;
/** A hit is tiny below this share of the fastest in training. One is normal, and a long run of them is not. */
const TINY = 0.01;
const TINY_RUN = 100;

/** Refuses a `world` model outside the only setting that it knows. A `contact` model suits any. */
export function checkSuits({ formulation, radii: [low, high] }: CollisionDesign, { system, nameOf }: Start): void {
  if (formulation !== 'world') return;
  const refusal = (cause: string): Error =>
    badInput(`is a "world" model, ${cause}, or train one with "formulation": "contact", which suits any spheres.`);
  if (system.dimensions !== 2) throw refusal('which knows only discs, and this scene has 3 dimensions. Make it flat');
  const { masses, radii, fixed, count } = system;
  const first = fixed.indexOf(0);
  for (let particle = 0; particle < count; particle++) {
    if (fixed[particle]) continue;
    if (radii[particle] < low * (1 - ALIKE) || radii[particle] > high * (1 + ALIKE)) {
      const known = [...new Set([brief(low), brief(high)])].join(' to ');
      throw refusal(
        `trained on discs of radius ${known}, and ${nameOf(particle)} has ${brief(radii[particle])}. Give them that radius`,
      );
    }
    if (Math.abs(masses[particle] / masses[first] - 1) > ALIKE)
      throw refusal(
        `which knows only equal masses, and ${nameOf(first)} has ${brief(masses[first])} while ${nameOf(particle)} has ${brief(masses[particle])}. Make them equal`,
      );
  }
}

/** Notices hits that are well outside what a model was trained on. */
export class RangeWatch {
  /** How many there have been. */
  outside = 0;
  private readonly design: CollisionDesign;
  private readonly warn: (message: string) => void;
  /** The largest part of a velocity in training. Only a `world` model minds a motion that both spheres share. */
  private readonly fastest: number;
  private tinyRun = 0;

  constructor(design: CollisionDesign, warn: (message: string) => void) {
    this.design = design;
    this.warn = warn;
    this.fastest = design.formulation === 'world' ? most(design.inputs.slice(2).flat().map(Math.abs)) : Infinity;
  }

  note(meeting: Meeting, closing: number, time: number): void {
    const fault = this.faultOf(meeting, closing);
    if (fault === undefined || this.outside++ > 0) return;
    this.warn(
      `is used well outside its training at time ${brief(time)}: ${fault}. Check the units, or train it on a scene like this one.`,
    );
  }

  private faultOf({ before }: Meeting, closing: number): string | undefined {
    const [low, high] = this.design.speeds;
    this.tinyRun = closing < TINY * high ? this.tinyRun + 1 : 0;
    if (closing > 2 * high || closing < low - high / 4 || this.tinyRun >= TINY_RUN)
      return `spheres close at ${brief(closing)}, and it saw ${brief(low)} to ${brief(high)}`;
    for (const { velocity } of before) {
      const speed = Math.max(Math.abs(velocity[0]), Math.abs(velocity[1]));
      if (speed > 2 * this.fastest) return `a disc moves at ${brief(speed)}, and it saw up to ${brief(this.fastest)}`;
    }
    return undefined;
  }
}
