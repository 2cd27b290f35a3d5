// Short names for arithmetic on four floats at once. A point or a vector keeps x, y and z in the first three lanes.

export function read(address: usize): v128 {
  return v128.load(address);
}
export function write(address: usize, value: v128): void {
  v128.store(address, value);
}
/** Writes four small integers as four bytes. */
export function writeBytes(address: usize, values: v128): void {
  const halves = i16x8.narrow_i32x4_u(values, values);
  v128.store_lane<u32>(address, i8x16.narrow_i16x8_u(halves, halves), 0);
}
export function all(value: f32): v128 {
  return f32x4.splat(value);
}
export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}
export function times(a: v128, factor: f32): v128 {
  return mul(a, all(factor));
}
export function mix(a: v128, b: v128, share: v128): v128 {
  return add(a, mul(sub(b, a), share));
}

/** One instruction, unlike `f32x4.min`. If either is NaN, the result is `a`. */
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}
/** NaN becomes `low`, so a clamped position is always safe to index with. */
export function clamp(value: v128, low: v128, high: v128): v128 {
  return least(high, most(low, value));
}
export function clampUnit(value: f32): f32 {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

export function isNegative(value: v128): v128 {
  return f32x4.lt(value, all(0));
}
export function isPositive(value: v128): v128 {
  return f32x4.gt(value, all(0));
}
/** `value` where the mask is set, and zero elsewhere. */
export function only(mask: v128, value: v128): v128 {
  return v128.and(mask, value);
}
export function choose(mask: v128, whenSet: v128, otherwise: v128): v128 {
  return v128.bitselect(whenSet, otherwise, mask);
}

export function xOf(value: v128): f32 {
  return f32x4.extract_lane(value, 0);
}
export function yOf(value: v128): f32 {
  return f32x4.extract_lane(value, 1);
}
export function zOf(value: v128): f32 {
  return f32x4.extract_lane(value, 2);
}
export function wOf(value: v128): f32 {
  return f32x4.extract_lane(value, 3);
}
export function along(value: v128, axis: i32): f32 {
  return axis === 0 ? xOf(value) : axis === 1 ? yOf(value) : zOf(value);
}
export function unit(axis: i32): v128 {
  return vector(f32(axis === 0), f32(axis === 1), f32(axis === 2));
}
export function allX(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 0, 0, 0, 0);
}
export function allY(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 1, 1, 1, 1);
}
export function allZ(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 2, 2, 2, 2);
}
export function allW(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 3, 3, 3, 3);
}
/** Zeroes the last lane. */
export function xyz(value: v128): v128 {
  return v128.and(value, i32x4(-1, -1, -1, 0));
}
/** The first three lanes of `value`, and the last of `other`. */
export function withLastOf(value: v128, other: v128): v128 {
  return v128.shuffle<f32>(value, other, 0, 1, 2, 7);
}

export function dot(a: v128, b: v128): f32 {
  const product = mul(a, b);
  return xOf(product) + yOf(product) + zOf(product);
}
export function norm(value: v128): f32 {
  return sqrt<f32>(dot(value, value));
}
export function cross(a: v128, b: v128): v128 {
  const turned = sub(mul(a, v128.shuffle<f32>(b, b, 1, 2, 0, 3)), mul(b, v128.shuffle<f32>(a, a, 1, 2, 0, 3)));
  return v128.shuffle<f32>(turned, turned, 1, 2, 0, 3);
}
export function total(value: v128): f64 {
  return f64(xOf(value) + yOf(value)) + f64(zOf(value) + wOf(value));
}

/** A running maximum of magnitudes. It compares bits, so a NaN wins and is never lost. */
export function peak(soFar: v128, value: v128): v128 {
  return i32x4.max_s(soFar, f32x4.abs(value));
}
export function highest(peaks: v128): f64 {
  const halves = i32x4.max_s(peaks, v128.shuffle<f32>(peaks, peaks, 2, 3, 0, 1));
  return f64(xOf(i32x4.max_s(halves, allY(halves))));
}

/** Whole floats in [0, 2²³) as integers, in fewer instructions than a conversion. */
export function integers(whole: v128): v128 {
  return v128.xor(add(whole, all(8388608)), all(8388608));
}
/** The sum of the first three lanes, as an address offset. */
export function offsetOf(parts: v128): usize {
  return usize(i32x4.extract_lane(parts, 0) + i32x4.extract_lane(parts, 1) + i32x4.extract_lane(parts, 2));
}
