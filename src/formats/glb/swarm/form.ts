import type { Points, Swarm } from '../../../core/take.ts';
import type { ScratchFile } from '../../storage/storage.ts';
import type { WriterOptions } from '../../take-writer.ts';
import type { Materials } from '../materials.ts';
import type { OneClip } from '../one-clip.ts';
import type { GlbOutput } from '../output.ts';

/** Raised whenever a player that knows the last layout would misread the new one. */
export const SWARM_VERSION = 1;

/** What either form works with. `limit` is the size that the file may have. */
export interface SwarmOutput extends GlbOutput, WriterOptions {
  swarm: Swarm;
  limit: number;
  materials: Materials;
  /** For frames that wait until the take is over. */
  spool: ScratchFile;
}

/** One of the two ways in which a GLB holds particles. */
export interface SwarmForm {
  add(positions: Points['positions']): Promise<void>;
  /** Stores the rest in at most `room` more bytes. `facts` join the scene's `extras.gambol.swarm`. */
  finish(clip: OneClip, room: number): Promise<{ facts: object; node: number }>;
}
