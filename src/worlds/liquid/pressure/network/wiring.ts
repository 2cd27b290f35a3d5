// What the two layouts share: their filters, and the inputs of their graphs.
import { type Filter, FilterBank } from '../../../../learn/conv/filters.ts';
import { ConvGraph, type Field } from '../../../../learn/conv/graph.ts';
import { type Design, INPUT_CHANNELS } from './design.ts';
import { type CellInput, cellInputsOf } from './inputs.ts';

/** The fields that each level has for itself, and their channels. */
const LEVEL_CHANNELS = { coupling: 3, leak: 1, inverse: 1, faces: INPUT_CHANNELS.faces };

type LevelInput = keyof typeof LEVEL_CHANNELS;

/** A graph that is being built. An input is made when it is first asked for, so only those in use are filled in. */
export class Wiring {
  readonly graph = new ConvGraph();
  readonly cellInputs = new Map<CellInput, Field>();
  readonly levelInputs: Map<LevelInput, Field>[] = [];
  private readonly design: Design;

  constructor(design: Design) {
    this.design = design;
  }

  cell(name: CellInput): Field {
    if (!this.cellInputs.has(name)) this.cellInputs.set(name, this.graph.input(name, INPUT_CHANNELS[name]));
    return this.cellInputs.get(name) as Field;
  }

  at(level: number, name: LevelInput): Field {
    this.levelInputs[level] ??= new Map();
    const inputs = this.levelInputs[level];
    if (!inputs.has(name)) inputs.set(name, this.graph.input(`${name}_${level}`, LEVEL_CHANNELS[name], level));
    return inputs.get(name) as Field;
  }

  /** The design's inputs that are averaged from level to level. */
  cells(): Field[] {
    return cellInputsOf(this.design).map((name) => this.cell(name));
  }

  /** `faces`, if the design has it. */
  faces(level: number): Field[] {
    return this.design.inputs.includes('faces') ? [this.at(level, 'faces')] : [];
  }

  average(field: Field): Field {
    return this.graph.scale(this.graph.pool(field), 1 / 8);
  }
}

/** A design's filters, with the gain at which each is drawn before training. */
export class Filters extends FilterBank {
  readonly gains: number[] = [];

  draw(gain: number, inputs: number, outputs: number, size: number, bias: boolean): Filter {
    this.gains.push(gain);
    return this.add({ inputs, outputs, size, bias });
  }

  beforeRelu(inputs: number, outputs: number, size: number): Filter {
    return this.draw(Math.SQRT2, inputs, outputs, size, true);
  }
}

/** Takes its filters from the bank, and returns what wires them up for a number of coarse levels. */
export type Layout = (design: Design, bank: Filters) => (wiring: Wiring, coarseLevels: number) => Field;
