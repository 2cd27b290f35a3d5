import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Bounce, push } from '../../src/engines/spheres/bounce.ts';
import { fadeAt, timeOfTravel, travelBy } from '../../src/engines/spheres/drag.ts';
import { Engine } from '../../src/engines/spheres/engine.ts';
import { EventQueue } from '../../src/engines/spheres/queue.ts';
import { Spheres } from '../../src/engines/spheres/spheres.ts';
import { Box } from './box.ts';

const AXES = [0, 1, 2];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const boxOf = (size) => new Box({ min: [0, 0, 0], max: size });

function spheresOf(list) {
  const spheres = new Spheres(list.length);
  for (const [ball, { position, velocity = [0, 0, 0], radius = 1, mass = 1 }] of list.entries()) {
    spheres.position.set(position, 3 * ball);
    spheres.velocity.set(velocity, 3 * ball);
    spheres.radius[ball] = radius;
    spheres.mass[ball] = mass;
  }
  return spheres;
}

function started(list, boundary, options = {}) {
  const engine = new Engine(spheresOf(list), boundary, options);
  engine.start();
  return engine;
}

/** Unequal spheres, one in each unit cell of a box. A size of 0 makes it flat. */
function gas(seed, size) {
  const random = new Random(seed);
  const counts = size.map((side) => side || 1);
  return Array.from({ length: counts[0] * counts[1] * counts[2] }, (_, n) => {
    const cell = [n % counts[0], Math.floor(n / counts[0]) % counts[1], Math.floor(n / counts[0] / counts[1])];
    return {
      position: AXES.map((axis) => size[axis] && cell[axis] + 0.45 + 0.1 * random.uniform()),
      velocity: AXES.map((axis) => size[axis] && random.normal()),
      radius: 0.2 + 0.24 * random.uniform(),
      mass: 0.5 + 3 * random.uniform(),
    };
  });
}

/** The plain twin: before each event it tries every pair and every wall, and then moves everything. */
function* plainEvents(given, size, restitution) {
  const balls = structuredClone(given);
  for (let now = 0; ; ) {
    let next = { wait: 0.05 };
    for (const [i, a] of balls.entries()) {
      for (const axis of AXES.filter((axis) => a.velocity[axis] !== 0)) {
        const wait = ((a.velocity[axis] > 0 ? size[axis] - a.radius : a.radius) - a.position[axis]) / a.velocity[axis];
        if (wait < next.wait) next = { wait, i, axis };
      }
      for (let j = i + 1; j < balls.length; j++) {
        const b = balls[j];
        const r = AXES.map((axis) => b.position[axis] - a.position[axis]);
        const v = AXES.map((axis) => b.velocity[axis] - a.velocity[axis]);
        const root = Math.sqrt(dot(r, v) ** 2 - dot(v, v) * (dot(r, r) - (a.radius + b.radius) ** 2));
        const wait = (-dot(r, v) - root) / dot(v, v);
        if (dot(r, v) < 0 && wait < next.wait) next = { wait, i, j, v, r: AXES.map((k) => r[k] + v[k] * wait) };
      }
    }
    const { wait, i, j, axis, r, v } = next;
    now += wait;
    for (const { position, velocity } of balls) for (const k of AXES) position[k] += velocity[k] * wait;
    if (axis !== undefined) balls[i].velocity[axis] *= -1;
    else if (j !== undefined) {
      const change = ((1 + restitution) * dot(r, v)) / dot(r, r) / (balls[i].mass + balls[j].mass);
      for (const k of AXES) {
        balls[i].velocity[k] += change * balls[j].mass * r[k];
        balls[j].velocity[k] -= change * balls[i].mass * r[k];
      }
    }
    if (i !== undefined) yield { now, i, j, velocity: balls[i].velocity };
  }
}

test.each([
  ['a walled box, by all pairs', [3, 3, 3], false],
  ['a walled box, by cells', [4, 3, 3], true],
  ['a flat box, by cells', [6, 5, 0], true],
])('in %s, events are those of the plain twin', (_, size, cells) => {
  const check = (seed, restitution) => {
    const list = gas(seed, size);
    const engine = started(list, boxOf(size), { cells, response: new Bounce(restitution) });
    const twin = plainEvents(list, size, restitution);
    for (let event = 0; event < 50; event++) {
      const { now, i, j, velocity } = twin.next().value;
      expect(engine.advance(Infinity)).toBe(true);
      const { type, ball, other } = engine.contact;
      expect([ball, type === 'ball' ? other : undefined]).toEqual([i, j]);
      expect(engine.spheres.now).toBeCloseTo(now, 5);
      for (const axis of AXES) expect(engine.spheres.velocity[3 * i + axis]).toBeCloseTo(velocity[axis], 4);
    }
  };
  fc.assert(fc.property(fc.nat(), fc.constantFrom(1, 0.7), check), { seed: 1, numRuns: 3 });
});

test.each([3, 31, 314, 3141, 31415])("Galperin's blocks collide %d times", (expected) => {
  const mass = 100 ** (String(expected).length - 1);
  const list = [{ position: [3, 2, 2] }, { position: [8, 2, 2], velocity: [-1, 0, 0], mass }];
  const engine = started(list, boxOf([1e9, 4, 4]));
  let count = 0;
  while (engine.advance(1e6)) count++;
  expect(count).toBe(expected);
});

test('an inelastic gas reaches its end time with nothing overlapping', () => {
  const list = gas(1, [6, 6, 6]);
  const engine = started(list, boxOf([6, 6, 6]), { response: new Bounce(0, [0.5, 0.5, 0.5, 0.5, 0.5, 0.5]) });
  for (let events = 0; engine.advance(200); events++) if (events > 1e6) throw new Error('It collapsed.');
  const places = list.map((_, ball) => AXES.map((axis) => engine.spheres.coordinate(ball, axis)));
  const gaps = places.flatMap((a, i) =>
    places.slice(0, i).map((b, j) => Math.hypot(...AXES.map((k) => a[k] - b[k])) - list[i].radius - list[j].radius),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(-1e-9);
});

test('the partner of a cancelled event still has its later ones', () => {
  const list = [
    { position: [10, 10, 0], velocity: [1, 0, 0] },
    { position: [20, 10, 0] },
    { position: [20, 5, 0], velocity: [0, 1, 0] },
    { position: [30, 10, 0] },
  ];
  const engine = started(list, boxOf([100, 100, 0]));
  const seen = [];
  while (engine.advance(18)) seen.push([engine.spheres.now, engine.contact.ball, engine.contact.other]);
  // Sphere 2 knocks sphere 1 out of the way of sphere 0, which goes on to sphere 3.
  expect(seen).toEqual([
    [3, 1, 2],
    [18, 0, 3],
  ]);
});

test('of events at the same time, the lowest sphere goes first, whatever the search for pairs', () => {
  const list = [
    { position: [10, 14, 0], velocity: [0, -1, 0] },
    { position: [10, 10, 0] },
    { position: [6, 10, 0], velocity: [1, 0, 0] },
    { position: [3, 3, 0], velocity: [-1, -1, 0] },
  ];
  for (const cells of [false, true]) {
    const engine = started(list, boxOf([20, 20, 0]), { cells });
    const seen = [];
    while (engine.advance(2)) seen.push(`${engine.contact.ball} ${engine.contact.type} ${engine.contact.other}`);
    expect(seen).toEqual(['0 ball 1', '1 ball 2', '3 wall 0', '3 wall 2']);
  }
});

test('the response can be swapped', () => {
  const response = { respond: (spheres, contact) => push(spheres, contact, contact.x, contact.y, contact.z, 3) };
  const list = [{ position: [2, 2, 2], velocity: [1, 0, 0] }, { position: [5, 2, 2] }];
  const engine = started(list, boxOf([99, 4, 4]), { response });
  engine.advance(Infinity);
  expect([...engine.spheres.velocity]).toEqual([-0.5, 0, 0, 1.5, 0, 0]);
});

test('a sphere wedged between two walls is reported as a jam', () => {
  const engine = started([{ position: [1, 5, 5], velocity: [1, 0, 0] }], boxOf([2, 9, 9]), { patience: 100 });
  const types = Array.from({ length: 101 }, () => engine.advance(1) && engine.contact.type);
  expect(types.slice(-2)).toEqual(['wall', 'jam']);
});

test('travel is the integral of the fading speed, for any drag', () => {
  const check = (power, time) => {
    const drag = 10 ** power;
    const travel = travelBy(time, drag);
    expect(travel / (-Math.expm1(-drag * time) / drag)).toBeCloseTo(1, 11);
    expect(timeOfTravel(travel, drag) / time).toBeCloseTo(1, 10);
    expect(fadeAt(travel, drag)).toBeCloseTo(Math.exp(-drag * time), 11);
  };
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(fc.property(between(-14, 0), between(0.01, 8), check), { seed: 1 });
});

test('the queue always gives the soonest, and of equals the lowest rank', () => {
  const check = (changes) => {
    const queue = new EventQueue(13);
    queue.rank.set(Array.from({ length: 13 }, (_, ball) => (5 * ball) % 13));
    queue.rebuild();
    for (const [ball, time] of changes) {
      queue.time[ball] = time;
      queue.update(ball);
      const order = [...queue.time.keys()].sort(
        (a, b) => queue.time[a] - queue.time[b] || queue.rank[a] - queue.rank[b],
      );
      expect(queue.first).toBe(order[0]);
    }
  };
  fc.assert(fc.property(fc.array(fc.tuple(fc.nat(12), fc.nat(5)), { minLength: 40 }), check), { seed: 1, numRuns: 30 });
});
