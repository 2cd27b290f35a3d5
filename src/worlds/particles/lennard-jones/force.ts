import { Team, threadsFor } from '../../../compute/team.ts';
import type { Keeper } from '../../../core/keeper.ts';
import { least, most, square } from '../../../core/numbers.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { ForceModel, Measured, System } from '../system.ts';
import { periodicEdges } from './edges.ts';
import { BINARIES, type Kernels } from './kernels.generated.ts';
import { LAP, NeighbourLists } from './neighbour-lists.ts';
import { checkCutoffs, makePairTable, type PairTable } from './pair-table.ts';
import type { LennardJonesSpec } from './schema.ts';

/** In sigmas. A thicker skin makes the lists last longer, and each step dearer. */
const SKIN = 0.45;
const MOST_FOR_DOUBLE = 1000;
const PARTICLES_PER_THREAD = 400;
/** In sigmas. With a longer reach, a quantum would be coarser than single precision. */
const LONGEST_SINGLE_REACH = 100;

type Context = Pick<WorldContext, 'threads' | 'warn' | 'memoryLimit'>;

function addVectors(to: Float64Array, from: Float64Array): void {
  for (let at = 0, end = from.length; at < end; at += 3) {
    to[at] += from[at];
    to[at + 1] += from[at + 1];
    to[at + 2] += from[at + 2];
  }
}

class LennardJones implements ForceModel {
  private readonly team: Team<Kernels>;
  private readonly system: System;
  private readonly types: number;
  private readonly skin: number;
  private readonly lists: NeighbourLists;
  /** Turns what `singleForces` sums into a force. Absent when forces are in double precision. */
  private readonly singleScale?: number;
  /** Addresses. `anchors` holds the positions at which `addTo` last renewed the lists. */
  private readonly at: Record<'positions' | 'anchors' | 'forces' | 'singleLaws' | 'doubleLaws' | 'strayed', number>;
  /** False after `measure` has needed lists of its own. */
  private listsAreAnchored = false;

  constructor(team: Team<Kernels>, system: System, table: PairTable, single: boolean, context: Context) {
    const { heap } = team;
    const { pairs } = table;
    this.team = team;
    this.system = system;
    this.types = table.types;
    this.at = {
      positions: heap.reserve(24 * system.count),
      anchors: heap.reserve(24 * system.count),
      forces: heap.reserve(24 * system.count),
      singleLaws: heap.reserve(16 * pairs.length),
      doubleLaws: heap.reserve(32 * pairs.length),
      strayed: heap.reserve(4),
    };
    const cutoff = most(pairs.map((pair) => pair.cutoff));
    const sigmas = pairs.map((pair) => pair.sigma);
    this.skin = SKIN * Math.min(cutoff, most(sigmas));
    const reach = cutoff + this.skin;
    this.lists = new NeighbourLists(team, table.typeOf, periodicEdges(system), reach, context.memoryLimit);

    const quantum = (LAP * reach) / 0x1_0000_0000;
    const strengths = pairs.map(({ epsilon, sigma }) => (48 * epsilon) / square(sigma));
    const strongest = most(strengths) || 1;
    if (single && reach < LONGEST_SINGLE_REACH * least(sigmas)) this.singleScale = strongest * quantum;
    pairs.forEach(({ epsilon, sigma, cutoff, offset }, index) => {
      const range = epsilon > 0 ? cutoff : 0;
      const law = [square(sigma / quantum), square(range / quantum), strengths[index] / strongest];
      heap.f32(this.at.singleLaws + 16 * index, 3).set(law);
      heap.f64(this.at.doubleLaws + 32 * index, 4).set([square(sigma), square(range), epsilon, offset]);
    });
    this.copyPositions(this.at.anchors);
    this.anchorLists();
  }

  addTo(forces: Float64Array): void {
    const { at, lists, team } = this;
    this.copyPositions(at.positions);
    if (this.hasStrayed()) {
      this.copyPositions(at.anchors);
      this.listsAreAnchored = false;
    }
    this.anchorLists();
    if (this.singleScale === undefined) this.sumInDouble();
    else {
      lists.placePoints(at.positions);
      team.together.singleForces(lists.blocks, lists.address, at.singleLaws, this.types, this.singleScale, at.forces);
    }
    addVectors(forces, team.heap.f64(at.forces, 3 * this.system.count));
  }

  measure(): Measured {
    this.copyPositions(this.at.positions);
    if (this.hasStrayed()) {
      this.listsAreAnchored = false;
      this.lists.build(this.at.positions);
    } else this.anchorLists();
    this.sumInDouble();
    return this.lists.totals();
  }

  keepState(keeper: Keeper): void {
    keeper.array(this.team.heap.f64(this.at.anchors, 3 * this.system.count));
    if (keeper.restores) this.listsAreAnchored = false;
  }

  dispose(): void {
    this.team.dispose();
  }

  private copyPositions(address: number): void {
    this.team.heap.f64(address, 3 * this.system.count).set(this.system.positions);
  }

  /** Whether a pair that was not listed at the anchors could now be inside its cutoff. */
  private hasStrayed(): boolean {
    const { at, team } = this;
    const flag = team.heap.u32(at.strayed, 1).fill(0);
    team.together.findStrays(this.system.count, at.positions, at.anchors, this.skin / 2, at.strayed);
    return flag[0] !== 0;
  }

  private anchorLists(): void {
    if (!this.listsAreAnchored) this.lists.build(this.at.anchors);
    this.listsAreAnchored = true;
  }

  private sumInDouble(): void {
    const { at, lists } = this;
    this.team.together.doubleForces(lists.blocks, lists.address, at.doubleLaws, this.types, at.positions, at.forces);
  }
}

/** The Lennard-Jones force, on neighbour lists. Errors name a field of `spec`. */
export async function createLennardJones(
  spec: LennardJonesSpec,
  system: System,
  context: Context,
): Promise<ForceModel> {
  const table = makePairTable(spec, system);
  if (system.count === 0) return { addTo() {}, measure: () => ({ energy: 0, virial: 0 }), dispose() {} };
  checkCutoffs(table, context.warn);
  const single = spec.precision ? spec.precision === 'single' : system.count > MOST_FOR_DOUBLE;
  const threads = threadsFor(system.count, PARTICLES_PER_THREAD, context.threads);
  const team = await Team.start<Kernels>(BINARIES, threads);
  try {
    return new LennardJones(team, system, table, single, context);
  } catch (error) {
    team.dispose();
    throw error;
  }
}
