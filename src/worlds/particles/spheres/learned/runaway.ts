import { brief, toFigures } from '../../../../core/numbers.ts';
import type { Bodies } from '../bodies.ts';
import { energyOf } from '../meeting.ts';

/** How many times over a model may multiply the kinetic energy: before a warning, and before the run is stopped. */
const NOTABLE = 2;
const RUNAWAY = 100;

const ADVICE = 'Train it on more collisions like these, or use "formulation": "contact", which never adds energy.';

/** Watches the energy that a model adds. Hits come faster as it grows, and so a runaway might never end its frame. */
export class Runaway {
  private readonly warn: (message: string) => void;
  private readonly failure: (message: string) => Error;
  /** By all the hits so far, less what they took. */
  private added = 0;
  /** The most kinetic energy that there has been, not counting what was added. */
  private honest = 0;
  /** What has been added, and how many hits there have been, since the last audit. */
  private unaudited = 0;
  private hits = 0;
  private warned = false;

  constructor(warn: (message: string) => void, failure: (message: string) => Error) {
    this.warn = warn;
    this.failure = failure;
  }

  /** Takes note of a hit that has just added `gain`. An audit reads every sphere, and so is made only now and then. */
  note(bodies: Bodies, gain: number): void {
    this.added += gain;
    this.unaudited += gain;
    if (++this.hits < bodies.count && this.honest > 0 && this.unaudited < this.honest) return;
    let kinetic = 0;
    for (const ball of bodies.ballOf) kinetic += energyOf(bodies, ball);
    // What was added earlier may since have been lost to walls or to drag, and then this is too little, never too much.
    this.honest = Math.max(this.honest, kinetic - this.added);
    this.unaudited = this.hits = 0;
    this.judge(kinetic / this.honest, bodies.time);
  }

  private judge(factor: number, time: number): void {
    if (factor <= (this.warned ? RUNAWAY : NOTABLE)) return;
    const cause = `has multiplied the kinetic energy by ${toFigures(factor, 2)} by time ${brief(time)}`;
    if (factor > RUNAWAY) throw this.failure(`${cause}, so the run is stopped. ${ADVICE}`);
    this.warn(`${cause}. ${ADVICE}`);
    this.warned = true;
  }
}
