// The structs that TypeScript fills in and kernels read. Lengths are in cells and times in seconds.
//
// A *field* is one float for each cell, x fastest, with a ghost layer all round. Its address is that of cell (0, 0, 0),
// and cell (i, j, k) is `4·i + row·j + slab·k` bytes on. Rows are padded to whole vectors, so a kernel can sweep a
// plane from end to end and let the ghosts, whose faces are all closed, take care of themselves. A *face field* is
// three fields `field` bytes apart, one for each axis, in which a cell holds its low face. A *pair field* has two
// floats for each entry, so all its offsets are doubled, and a *byte field* has them quartered.

export class Grid {
  /** The far corner of the tank, which may lie inside the last cells. */
  size!: v128;
  nx!: i32;
  ny!: i32;
  nz!: i32;
  row!: usize;
  slab!: usize;
  field!: usize;

  /** Field: distance from a cell's lowest corner to the nearest obstacle, negative inside. From `solids.ts`. */
  solid!: usize;
  /** Eight bytes a cell: how much of each eighth is outside the obstacles, of 255. From `solids.ts`. */
  eighths!: usize;
  /** Field: the `mass` that a cell would gather if all the space round it were liquid. From `solids.ts`. */
  room!: usize;
  /** Face field: the share that liquid can cross. Its zero is negative if an obstacle is the cause. From `faces.ts`. */
  open!: usize;
  /** Face field: the covered share of the face times the obstacle's velocity. From `faces.ts`. */
  wallFlux!: usize;

  /** Field: particle mass gathered with tent weights, in cells of liquid. From `splat.ts`. */
  mass!: usize;
  /** Field: mass over room, which is 1 deep in the liquid and ½ at its surface. From `fill.ts`. */
  fill!: usize;
  /** Field: the level set, negative in the liquid. From `fill.ts` or `level-set.ts`. */
  phi!: usize;
  /** Face field: the velocity before pressure acts. */
  velocity!: usize;
  /**
   * Pair face field. `splat.ts` gathers (momentum, mass) in it. `project.ts` replaces them with (impulse, shift): what
   * is added to the share of its velocity that a particle keeps, and how far the liquid moves in the step.
   */
  flow!: usize;
  /** Byte face field: how each entry of `flow` got its value. See `extrapolate.ts`. */
  known!: usize;

  /** Field: the net inflow that pressure must cancel. From `system.ts`. */
  inflow!: usize;
  /** Field: pressure × step / (density × cell²), so that its difference across a face is a velocity. */
  pressure!: usize;
  /** Field: the volume by which a cell is overfull. From `system.ts`. */
  excess!: usize;
  /** Field: the potential whose differences shift particles so as to undo `excess`. */
  relief!: usize;
  /** Four doubles a plane, in which kernels leave sums and maxima to be combined in a fixed order. */
  tallies!: usize;
  /** `BATCH` bytes a plane, for the addresses of a batch of particles. */
  batches!: usize;
}

/** One level of the Poisson problem: (A·x)ᵢ = leakᵢ·xᵢ + Σ coupling·(xᵢ − xⱼ) over the six neighbours j. */
export class Level {
  ny!: i32;
  nz!: i32;
  row!: usize;
  slab!: usize;
  field!: usize;
  /** Face field: the open share of faces with liquid on both sides. */
  coupling!: usize;
  /** Field: the coupling to the air, whose pressure is zero. */
  leak!: usize;
  /** Field: one over the diagonal, or zero where there is no unknown. */
  inverse!: usize;
  /** Two words a row: the offsets of the first vector with an unknown, and of the end of the last. */
  spans!: usize;
}

/** A box, a sphere or a sampled distance field, placed for one step. */
export class Shape {
  /** Bounds, over the whole step, outside which the shape is at least `FAR` away. */
  low!: v128;
  high!: v128;
  /** A box's half sides, or the index of a field's last node. */
  extent!: v128;
  /** The columns of the map from the tank to the shape's frame when the step starts. */
  startX!: v128;
  startY!: v128;
  startZ!: v128;
  startOrigin!: v128;
  /** The same when it ends. */
  endX!: v128;
  endY!: v128;
  endZ!: v128;
  endOrigin!: v128;
  /** A point p of the shape moves at `velocity + spin × p`. */
  velocity!: v128;
  spin!: v128;
  /** 0 for a box, 1 for a field. A sphere is a box with no sides and a radius. */
  sampled!: i32;
  radius!: f32;
  /** If positive, only a shell of twice this thickness, just outside the surface, is solid. */
  shell!: f32;
  /** A field's floats, strides in bytes, and nodes to a cell. Its first node is the frame's origin. */
  values!: usize;
  row!: usize;
  slab!: usize;
  density!: f32;
}

/** Nodes about half a cell apart, from wall to wall, on which the surface is found. Laid out as the grid is. */
export class Lattice {
  /** Cells between nodes, on each axis. */
  spacing!: v128;
  nx!: i32;
  ny!: i32;
  nz!: i32;
  row!: usize;
  slab!: usize;
  /** Field: distance to the nearest obstacle, up to 1. It is −1 in the ghosts. */
  clearance!: usize;
  /** Field: density, lightly blurred. Marching cubes reuses it for vertex numbers. */
  narrow!: usize;
  /** Field: density, widely blurred, and then the function that is positive inside the surface. */
  wide!: usize;
  tallies!: usize;
}
