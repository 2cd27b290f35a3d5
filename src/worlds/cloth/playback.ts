// Steps a cloth frame by frame, and closes its loop.
//
// A cross-fade of two shapes shrinks the cloth and drags it through obstacles. So the last second of a loop is still
// simulated, while a guide replays the second that led up to frame 0. The cloth is drawn toward the guide a little in
// each round, its springs and contacts undo any harm at once, and on the last frame the two are the same.

import { GambolError } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief, ease, sum } from '../../core/numbers.ts';
import type { Setting } from './setting.ts';
import type { State } from './solver/model.ts';
import type { Solver, Survey } from './solver/solver.ts';
import { loopFrames, suitableStep } from './time-step.ts';

/** A spring that is this many times too long has blown up. */
const TORN = 100;

interface Closing {
  /** How many frames it takes. */
  frames: number;
  /** The state that many frames before frame 0, and the one that replays from there. */
  start: State;
  guide: State;
  /** For each of those frames, the steps in each of its rounds. */
  rounds: number[][];
}

/** How much of the gap to the guide is left. Most goes early, so that a fold that is caught has time to work loose. */
function gapLeft(progress: number): number {
  const left = 1 - ease(progress);
  return left * left;
}

export class Playback {
  /** Negative while a loop settles. */
  frame = 0;
  steps = 0;
  survey: Survey;
  private readonly setting: Setting;
  private readonly solver: Solver;
  private readonly closing?: Closing;
  /** The steps in each round so far of the frame that is under way. */
  private rounds: number[] = [];

  constructor(setting: Setting, solver: Solver) {
    const { period } = setting;
    this.setting = setting;
    this.solver = solver;
    this.survey = solver.survey(solver.state);
    if (period === undefined) return;
    const { closing: frames, settling } = loopFrames(setting, period);
    this.frame = -settling;
    if (period > 0)
      this.closing = { frames, start: solver.model.createState(), guide: solver.model.createState(), rounds: [] };
  }

  /** Takes the next frame's steps, and yields the share of them that is done after each round. */
  *advance(): Iterable<number> {
    const { solver, closing, frame, rounds } = this;
    const { substeps, period = 0 } = this.setting;
    if (this.steps === 0) solver.ruffle();
    const phase = closing ? ((frame % period) + period) % period : frame;
    const intoClosing = closing ? phase - (period - closing.frames) : -1;
    const records = closing && frame < 0 && frame >= -closing.frames;
    const guided = closing && frame >= 0 && intoClosing >= 0 ? closing : undefined;
    const startsClosing = intoClosing === 0 && rounds.length === 0;
    if (records && startsClosing) solver.approach(closing.start, solver.state, 1);
    if (guided && startsClosing) solver.approach(guided.guide, guided.start, 1);

    for (let done = sum(rounds); done < substeps; ) {
      const left = substeps - done;
      const steps =
        guided?.rounds[intoClosing][rounds.length] ??
        Math.ceil(left / Math.ceil(left / solver.roundLength(this.survey)));
      const [from, to] = [done, done + steps].map(
        (step) => Math.max(0, phase + step / substeps) / this.setting.scene.fps,
      );
      solver.round(solver.state, this.survey, from, to, steps);
      if (guided) {
        solver.round(guided.guide, solver.survey(guided.guide), from, to, steps);
        const [before, after] = [done, done + steps].map((step) =>
          gapLeft((intoClosing + step / substeps) / guided.frames),
        );
        solver.approach(solver.state, guided.guide, before > 0 ? 1 - after / before : 1);
      }
      rounds.push(steps);
      done += steps;
      this.steps += steps;
      this.survey = solver.survey(solver.state);
      if (!Number.isFinite(this.survey.topSpeed)) throw this.blowUp(this.fastestVertex());
      if (done < substeps) yield done / substeps;
    }
    if (records) closing.rounds.push(rounds);
    this.rounds = [];
    this.frame++;
  }

  keepState(keeper: Keeper): void {
    const { frame, steps, survey, rounds } = this;
    Object.assign(this, keeper.value({ frame, steps, survey, rounds }));
  }

  /** The greatest strain of any spring now. */
  stretch(): { strain: number; vertex: number } {
    const worst = this.solver.worstStretch(this.solver.state);
    if (worst.strain > TORN) throw this.blowUp(worst.vertex);
    return worst;
  }

  private fastestVertex(): number {
    const { positions, velocities } = this.solver.points(this.solver.state);
    const speeds = velocities.map((part, at) => (Number.isFinite(part + positions[at]) ? Math.abs(part) : Infinity));
    return Math.floor(speeds.indexOf(Array.from(speeds).reduce((top, speed) => Math.max(top, speed))) / 3);
  }

  private blowUp(vertex: number): GambolError {
    const step = Math.min(suitableStep(this.setting), this.solver.state.step / 4);
    return new GambolError(
      'failed',
      `the cloth blew up at vertex ${vertex} by step ${this.steps}. Try "timeStep": ${brief(step)}` +
        `${this.setting.scene.substeps ? ' in place of "substeps"' : ''}, and check "gravity", "wind" and any pins that move apart.`,
    );
  }
}
