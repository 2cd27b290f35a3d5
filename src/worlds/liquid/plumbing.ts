import type { Keeper } from '../../core/keeper.ts';
import { brief } from '../../core/numbers.ts';
import { length } from '../../core/vector.ts';
import type { Drop } from './carrier.ts';
import type { Step } from './grid.ts';
import type { Nozzle } from './nozzle.ts';
import { PARTICLES_PER_CELL } from './particles.ts';
import type { Setting } from './setting.ts';
import type { ShapeTable } from './shape-table.ts';

/** The share of the free space beyond which nothing more is poured. */
const FULL = 0.98;

/** The inflows and outflows, and their timing. */
export class Plumbing {
  private readonly setting: Setting;
  private readonly nozzles: Nozzle[];
  readonly drains: ShapeTable;
  private readonly capacity: number;
  private warn?: (message: string) => void;

  /** `freeVolume` is in cells. */
  constructor(
    setting: Setting,
    nozzles: Nozzle[],
    drains: ShapeTable,
    freeVolume: number,
    warn: (text: string) => void,
  ) {
    this.setting = setting;
    this.nozzles = nozzles;
    this.drains = drains;
    this.capacity = FULL * freeVolume;
    this.warn = warn;
  }

  /** In cells a second. */
  topSpeed(from: number, to: number): number {
    return this.nozzles.reduce(
      (top, nozzle) => Math.max(top, nozzle.isOpen(from, to) ? length(nozzle.velocity) : 0),
      0,
    );
  }

  /** The drops of a step, as many as fit in a tank that holds `volume` cells of liquid. */
  pour(step: Step, volume: number): Drop[] {
    let room = Math.max(0, Math.floor((this.capacity - volume) * PARTICLES_PER_CELL));
    return this.nozzles.flatMap((nozzle) => {
      const drops = nozzle.pour(step, room);
      room -= drops.length;
      if (drops.length < nozzle.dropsBy(step.end) - nozzle.dropsBy(step.time)) {
        const fix = 'Give it an "end", or add an outflow.';
        this.warn?.(`${nozzle.place}: the tank is full at ${brief(step.time)} s, so it pours only what fits. ${fix}`);
        this.warn = undefined;
      }
      return drops;
    });
  }

  keepState(keeper: Keeper): void {
    if (keeper.value(!this.warn)) this.warn = undefined;
    for (const nozzle of this.nozzles) nozzle.keepState(keeper);
  }

  /** The addresses of the shapes of the drains that are open in the middle of a step. */
  openDrains({ time, dt }: Step): number[] {
    const middle = time + dt / 2;
    return this.setting.outflows.flatMap(({ spec: { start, end = Infinity } }, index) =>
      middle >= start && middle < end ? [this.drains.addressOf(index)] : [],
    );
  }
}
