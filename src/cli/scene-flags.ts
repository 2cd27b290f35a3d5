import type { SceneOptions } from '../workflows/types.ts';
import type { Status } from './status.ts';

/** The flags of every command that reads a scene. */
export interface SceneFlags {
  set?: string[];
  seed?: number;
  threads?: number;
  json?: boolean;
}

export const sceneOptions = ({ set, seed, threads }: SceneFlags, status: Status): SceneOptions => ({
  overrides: set,
  seed,
  threads,
  onWarning: (message) => status.say(`warning: ${message}`),
});
