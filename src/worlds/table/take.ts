// Plays one take of a scene to its last frame, which must be known before its first is written.

import { replayOf } from '../../core/choices.ts';
import { type Verdict, warnOfMisses, warnOfRevision } from '../../core/directing.ts';
import { badInput, type GambolError } from '../../core/errors.ts';
import { fourFigures } from '../../core/numbers.ts';
import { timeOfTravel } from '../../engines/spheres/drag.ts';
import { type Aim, aimsOf } from './aims.ts';
import { Judge, MOST_EVENTS } from './judge.ts';
import { checkMotion, Playback, Recorder } from './motion.ts';
import type { TableScene } from './schema.ts';
import { type Play, Shot } from './shot.ts';
import type { Table } from './table.ts';
import { verdictsOf } from './verdicts.ts';

/** Rises whenever the same choices would give another motion. */
export const REVISION = 1;

export interface Take {
  name: string | undefined;
  /** At the last frame, and ready to go on. */
  play: Play;
  recorder: Recorder;
  lastFrame: number;
  verdicts: Verdict[];
}

export function jamError({ balls, drag }: Table, { event, spheres }: Play): GambolError {
  return badInput(
    `${balls[event.ball].title} is wedged at ${fourFigures(timeOfTravel(spheres.now, drag))} s, and would bounce for ever ` +
      'without moving. Leave a gap between the balls and what holds them.',
    { place: `balls[${event.ball}]` },
  );
}

function startPlay({ solution }: TableScene, table: Table, take: number, warn: (message: string) => void): Play {
  const shot = new Shot(table);
  const place = `solution.takes[${take}]`;
  if (solution && solution.revision !== REVISION) {
    const { motion } = solution.takes[take];
    checkMotion(motion, table, `${place}.motion`);
    warnOfRevision(solution.revision, REVISION, warn);
    return new Playback(motion, shot, table.drag);
  }
  if (shot.launch(replayOf(solution?.takes[take].choices))) return shot;
  throw badInput('start a ball off the table, or in something else. Run "gambol direct" on the scene again.', {
    place: `${place}.choices`,
  });
}

/** `aims` are the scene's own goals. */
export function playTake(
  scene: TableScene,
  table: Table,
  aims: Aim[],
  take: number,
  warn: (message: string) => void,
): Take {
  const stored = scene.solution?.takes[take];
  const place = `solution.takes[${take}]`;
  const judge = new Judge(table, stored?.goals ? aimsOf(stored.goals, table, scene.regions, `${place}.goals`) : aims);
  const play = startPlay(scene, table, take, warn);
  const recorder = new Recorder(play.spheres, table.drag);
  const outcome = judge.run(play, recorder);
  if (outcome === 'jammed') throw jamError(table, play);
  if (outcome === 'endless')
    throw badInput(
      `the first ${fourFigures(timeOfTravel(play.spheres.now, table.drag))} s already have ` +
        `${MOST_EVENTS.toLocaleString('en')} collisions, which is the most that a take can hold. Make it shorter.`,
      { place: 'duration' },
    );
  if (play instanceof Playback) play.goLive();
  const verdicts = verdictsOf(judge, table);
  if (stored) warnOfMisses(verdicts, take, warn);
  return { name: stored?.name, play, recorder, lastFrame: judge.lastFrame, verdicts };
}
