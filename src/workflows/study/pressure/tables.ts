// The study's findings as figures.
import { brief, mean, most } from '../../../core/numbers.ts';
import type { Act, Performance } from './play.ts';
import type { Table } from './settings.ts';
import type { Trial } from './trials.ts';
import type { Variant } from './variants.ts';

/** A trained network, in one of the tables. Times and errors with no unit are shares of the baseline's. */
export interface Row extends Record<string, unknown> {
  part: Table;
  network: string;
  time: number;
  publishedTime: number | null;
  error: number;
  publishedError: number | null;
}

/** A scene, played under one solver. */
export interface Play extends Pick<Act, 'scene' | 'method'>, Performance {
  part: 'failures' | 'methods';
  network: string;
}

export interface Results {
  rows: Row[];
  plays: Play[];
}

export function rowOf(part: Table, { name, published }: Variant, trial: Trial, baseline: Trial): Row {
  return {
    part,
    network: name,
    time: brief(trial.relativeTime / baseline.relativeTime),
    publishedTime: published?.[0] ?? null,
    error: brief(trial.divergenceLeft / baseline.divergenceLeft),
    publishedError: published?.[1] ?? null,
    divergenceLeft: brief(trial.divergenceLeft),
    energyLeft: brief(trial.energyLeft),
    weights: trial.model.weights.length,
    solveSeconds: brief(trial.solveSeconds),
    trainSeconds: brief(trial.trainSeconds),
  };
}

/** A run that blew up is measured at its last frame. */
function figuresOf({ network, scene, method, volumes, drops, frameSeconds, blownUp }: Play) {
  return {
    network,
    scene,
    method,
    volumeKept: brief(volumes[volumes.length - 1]),
    blownUp,
    meanDrops: brief(mean(drops)),
    mostDrops: most(drops),
    frameSeconds: brief(frameSeconds),
  };
}

export function factsOf({ plays }: Results): Record<string, unknown> {
  const parts = [...new Set(plays.map(({ part }) => part))];
  return Object.fromEntries(parts.map((part) => [part, plays.filter((play) => play.part === part).map(figuresOf)]));
}

/** A line for each network, and then for each play, with the columns of the other left empty. */
export function csvOf({ rows, plays }: Results): string {
  const records: Record<string, unknown>[] = [
    ...rows,
    ...plays.map((play) => ({ part: play.part, ...figuresOf(play) })),
  ];
  const header = [...new Set(records.flatMap(Object.keys))];
  return [header, ...records.map((record) => header.map((column) => record[column]))]
    .map((line) => `${line.join()}\n`)
    .join('');
}
