import { COLOR_HELP, isColor, linearColor, toLinear } from '../../core/color.ts';
import type { ParticleFile } from '../../core/particle-file.ts';
import { faultAt, quote } from '../text.ts';
import { symbolOf, weightOf } from './elements.ts';
import { NumberReader } from './numbers.ts';

/** The columns that hold each quantity. A vector has two or three. */
export interface Columns {
  position: number[];
  velocity?: number[];
  momentum?: number[];
  mass?: number;
  radius?: number;
  diameter?: number;
  species?: number;
  atomicNumber?: number;
  /** Red, green and blue, or one column of text. */
  color?: number[];
}

type Particles = Omit<ParticleFile, 'cell' | 'frames' | 'frame'>;

/** Gathers the rows of one frame, whatever the format. */
export class Collector {
  readonly numbers = new NumberReader();
  private readonly columns: Columns;
  private readonly positions: number[] = [];
  /** Velocities, or else momenta. */
  private readonly motions: number[] = [];
  private readonly masses: number[] = [];
  private readonly radii: number[] = [];
  private readonly species: string[] = [];
  private readonly colors: number[] = [];

  constructor(columns: Columns) {
    this.columns = columns;
  }

  add(cells: readonly string[], line: number): void {
    const { position, velocity, momentum, mass, radius, diameter, species, atomicNumber, color } = this.columns;
    const read = (column: number, name: string): number => this.numbers.read(cells[column] ?? '', line, name);
    const amount = (column: number, name: string): number => {
      const value = read(column, name);
      if (value < 0) throw faultAt(line, `${name} is ${value}. It cannot be negative.`);
      return value;
    };
    const vector = (into: number[], [x, y, z]: number[], prefix: string): void => {
      into.push(read(x, `${prefix}x`), read(y, `${prefix}y`), z === undefined ? 0 : read(z, `${prefix}z`));
    };
    vector(this.positions, position, '');
    if (velocity) vector(this.motions, velocity, 'v');
    else if (momentum) vector(this.motions, momentum, 'p');
    if (mass !== undefined) this.masses.push(amount(mass, 'mass'));
    if (momentum && !velocity && this.masses.at(-1) === 0)
      throw faultAt(line, 'mass is 0, and so its momentum gives no velocity. Give it a mass.');
    if (radius !== undefined) this.radii.push(amount(radius, 'radius'));
    else if (diameter !== undefined) this.radii.push(amount(diameter, 'diameter') / 2);
    if (species !== undefined) this.species.push(cells[species] || 'X');
    else if (atomicNumber !== undefined) this.species.push(symbolOf(cells[atomicNumber] || 'X'));
    if (color?.length === 1) {
      const text = cells[color[0]] ?? '';
      if (!isColor(text)) throw faultAt(line, `${quote(text)} is not a colour. Give ${COLOR_HELP}.`);
      this.colors.push(...linearColor(text).slice(0, 3));
    } else if (color) this.colors.push(...color.map((column) => amount(column, 'color')));
  }

  finish(): Particles {
    const { position, velocity, momentum, color } = this.columns;
    const fromMomenta = momentum && !velocity;
    const masses = fromMomenta && this.masses.length === 0 ? this.atomicWeights() : this.masses;
    const velocities = fromMomenta
      ? this.motions.map((part, index) => part / (masses[Math.floor(index / 3)] ?? 1))
      : this.motions;
    const white = this.colors.some((part) => part > 1.5) ? 255 : 1;
    const colors = color?.length === 1 ? this.colors : this.colors.map((part) => toLinear(Math.min(1, part / white)));
    return {
      count: this.positions.length / 3,
      dimensions: position.length === 2 ? 2 : 3,
      positions: new Float64Array(this.positions),
      ...(velocities.length > 0 && { velocities: new Float64Array(velocities) }),
      ...(masses.length > 0 && { masses: new Float64Array(masses) }),
      ...(this.radii.length > 0 && { radii: new Float64Array(this.radii) }),
      ...(this.species.length > 0 && { species: this.species }),
      ...(colors.length > 0 && { colors: new Float32Array(colors) }),
    };
  }

  /** ASE writes momenta, and leaves out masses that are its elements' own. */
  private atomicWeights(): number[] {
    const weights = this.species.map(weightOf);
    return weights.every((weight) => weight !== undefined) ? weights : [];
  }
}
