import type { OpenCreature } from '../open-creature.ts';
import { metersPerUnit, type Outcome } from './learn.ts';
import type { ActionReport } from './types.ts';

export function reportAction(subject: OpenCreature, outcome: Outcome, clips: string[]): ActionReport {
  const { lesson, shortfall, evolution, gait, proof } = outcome;
  const speed = (gait?.motion.speed ?? 0) * metersPerUnit(subject);
  return {
    action: lesson.stem,
    met: shortfall === undefined,
    ...(shortfall !== undefined && { reason: shortfall }),
    clips,
    controller: lesson.exercise.controller,
    generations: evolution?.history.length ?? 0,
    trials: evolution?.trials ?? 0,
    ...(gait && {
      fitness: gait.genome.fitness,
      generation: gait.genome.generation,
      cycleSeconds: gait.motion.seconds,
      speed,
      stride: speed * gait.motion.seconds,
      turnRate: gait.motion.turnRate,
      footfalls: gait.motion.footfalls,
    }),
    ...(proof && { staysUp: proof.fellAt === undefined, staysUpAtHalfStep: proof.fellAtHalfStep === undefined }),
    ...(proof?.assist && { assist: proof.assist }),
    ...(gait?.terms && { terms: gait.terms }),
    history: evolution?.history ?? [],
  };
}
