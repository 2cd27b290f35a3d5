import { type Cells, NONE } from './cells.ts';
import { ROUNDING_SQUARED } from './contact.ts';
import type { Spheres } from './spheres.ts';

/** Finds the first sphere that a given one will hit, if none of them changes course. */
export class PairFinder {
  /** The result of `find`. Of several at the same time, it is the one with the lowest index. */
  partner = NONE;
  wait = Infinity;
  private readonly spheres: Spheres;
  private readonly cells: Cells | undefined;
  /** Links all the spheres into one list, for when there are no cells. */
  private readonly everyone: Int32Array;

  constructor(spheres: Spheres, cells: Cells | undefined) {
    this.spheres = spheres;
    this.cells = cells;
    this.everyone = Int32Array.from(spheres.radius, (_, ball) => (ball + 1 < spheres.count ? ball + 1 : NONE));
  }

  /** The sphere's stored position must be up to date. */
  find(ball: number): void {
    this.partner = NONE;
    this.wait = Infinity;
    if (this.cells) this.searchCells(ball, this.cells);
    else this.scan(ball, 0, this.everyone);
  }

  private searchCells(ball: number, { counts, head, next, home }: Cells): void {
    const at = 3 * ball;
    for (let z = Math.max(0, home[at + 2] - 1); z <= home[at + 2] + 1 && z < counts[2]; z++)
      for (let y = Math.max(0, home[at + 1] - 1); y <= home[at + 1] + 1 && y < counts[1]; y++)
        for (let x = Math.max(0, home[at] - 1); x <= home[at] + 1 && x < counts[0]; x++) {
          const first = head[x + counts[0] * (y + counts[1] * z)];
          if (first !== NONE) this.scan(ball, first, next);
        }
  }

  /** Tries a linked list of spheres. */
  private scan(ball: number, first: number, next: Int32Array): void {
    const { position, velocity, clock, radius, gone, now } = this.spheres;
    const x = position[3 * ball];
    const y = position[3 * ball + 1];
    const z = position[3 * ball + 2];
    const ownX = velocity[3 * ball];
    const ownY = velocity[3 * ball + 1];
    const ownZ = velocity[3 * ball + 2];
    const ownRadius = radius[ball];
    let soonest = this.wait;
    let { partner } = this;
    for (let other = first; other !== NONE; other = next[other]) {
      if (other === ball) continue;
      const at = 3 * other;
      const elapsed = now - clock[other];
      const dx = position[at] + velocity[at] * elapsed - x;
      const dy = position[at + 1] + velocity[at + 1] * elapsed - y;
      const dz = position[at + 2] + velocity[at + 2] * elapsed - z;
      const vx = ownX - velocity[at];
      const vy = ownY - velocity[at + 1];
      const vz = ownZ - velocity[at + 2];
      const reach = ownRadius + radius[other];
      const toward = dx * vx + dy * vy + dz * vz;
      const gap = dx * dx + dy * dy + dz * dz - reach * reach;
      // The sign makes one test, which a processor can predict, of two: that they approach, and that they then touch.
      const discriminant = toward * Math.abs(toward) - (vx * vx + vy * vy + vz * vz) * gap;
      if (discriminant <= 0 || toward <= 0 || gone[other] === 1) continue;
      const wait = gap > 0 ? gap / (toward + Math.sqrt(discriminant)) : 0;
      if (wait > soonest || (wait === soonest && other > partner)) continue;
      const noise = ROUNDING_SQUARED * (ownX * ownX + ownY * ownY + ownZ * ownZ + vx * vx + vy * vy + vz * vz);
      if (toward * toward <= noise * reach * reach) continue;
      soonest = wait;
      partner = other;
    }
    this.wait = soonest;
    this.partner = partner;
  }
}
