// A creature's actions, one under another: a heading with the footfalls, then eight poses from each of two sides.
// Lengths are in pixels of a sheet `FULL_WIDTH` wide, and are multiplied by `zoom`.
import { MathUtils, Vector3 } from 'three';
import { toDigits } from '../../../formats/words.ts';
import type { View } from '../../../viewer/framing.ts';
import type { Model } from '../../../viewer/model.ts';
import { trackTileFor } from '../../../viewer/setting.ts';
import { type Easel, extentOf } from './easel.ts';
import { drawFootfalls, feetOf } from './footfall-diagram.ts';
import type { Action } from './programme.ts';
import { createSurface } from './recorder.ts';
import {
  type Area,
  FAINT_INK,
  FULL_WIDTH,
  fill,
  GAP,
  letter,
  MARGIN,
  PAPER,
  type Sheet,
  type Surface,
} from './sheet.ts';

const POSES = 8;
const HEADING = 84;
const FOOT_ROW = 17;
/** A view that is wider than this for its height takes two rows. */
const WIDEST_IN_ONE_ROW = 1.1;

interface Angle extends View {
  name: string;
  /** The most that a tile's height may be. */
  tallest: number;
}

const SIDE: Angle = { name: 'side', azimuth: -90, elevation: 8, fill: 0.86, tallest: 400 };
const FRONT: Angle = { name: 'front', azimuth: 0, elevation: 7, fill: 0.86, tallest: 290 };
const ABOVE: Angle = { name: 'above', azimuth: -90, elevation: 89.9, fill: 0.86, tallest: 290 };

/** The tiles of one action from one angle. */
interface Strip {
  angle: Angle;
  tiles: Area[];
}

interface Section {
  action: Action;
  heading: Area;
  strips: Strip[];
}

/** From the front, a long flat body hides behind its own head. */
function anglesFor({ box }: Model): Angle[] {
  const { x, y, z } = box.getSize(new Vector3());
  return [SIDE, y < 0.18 * Math.max(x, z) ? ABOVE : FRONT];
}

/** A loop's last pose is its first, and is left out. */
function timesOf({ duration, facts }: Action): number[] {
  return Array.from({ length: POSES }, (_, pose) => (duration * pose) / (facts.loop ? POSES : POSES - 1));
}

function layTiles(model: Model, angle: Angle, top: number, zoom: number): Area[] {
  const extent = extentOf(model.outline, angle);
  const aspect = extent.x / extent.y;
  const columns = aspect > WIDEST_IN_ONE_ROW ? POSES / 2 : POSES;
  const gap = Math.round(GAP * zoom);
  const pitch = (FULL_WIDTH * zoom + gap) / columns;
  const height = Math.ceil(MathUtils.clamp(pitch / aspect, 110 * zoom, angle.tallest * zoom));
  return Array.from({ length: POSES }, (_, pose) => ({
    x: Math.round((pose % columns) * pitch),
    y: top + Math.floor(pose / columns) * (height + gap),
    width: Math.round(pitch) - gap,
    height,
  }));
}

function layOut(easel: Easel, actions: Action[], zoom: number): { sections: Section[]; height: number } {
  let top = 0;
  const sections = actions.map((action) => {
    easel.select(action);
    const height = Math.ceil(zoom * Math.max(HEADING, FOOT_ROW * (feetOf(action).length + 1) + MARGIN));
    const heading = { x: 0, y: top, width: FULL_WIDTH * zoom, height };
    top += height;
    const strips = anglesFor(easel.model).map((angle) => {
      const tiles = layTiles(easel.model, angle, top, zoom);
      top = tiles[POSES - 1].y + tiles[0].height + Math.round(GAP * zoom);
      return { angle, tiles };
    });
    return { action, heading, strips };
  });
  return { sections, height: top };
}

function describe({ duration, facts: { loop, speed, turnRate } }: Action, tile: number): string {
  const figure = (value: number) => toDigits(value, 3);
  const parts = [loop ? `${duration.toFixed(2)} s a cycle` : `${duration.toFixed(2)} s, played once`];
  if (speed !== 0) parts.push(`${figure(speed)} units/s`);
  if (Math.abs(turnRate) >= 0.05) parts.push(`${figure(Math.abs(turnRate))}°/s ${turnRate > 0 ? 'left' : 'right'}`);
  return [...parts, `floor tiles of ${figure(tile)}`].join('  ·  ');
}

function drawHeading(surface: Surface, { action, heading }: Section, tile: number, zoom: number): void {
  const [left, middle, room] = [MARGIN * zoom, heading.y + 0.5 * heading.height, 0.48 * heading.width];
  letter(surface, action.facts.action, left, middle - 14 * zoom, { size: 32 * zoom, bold: true, room });
  letter(surface, describe(action, tile), left, middle + 21 * zoom, { size: 19 * zoom, colour: FAINT_INK, room });
  const feet = feetOf(action).length;
  if (feet === 0) return;
  const height = FOOT_ROW * (feet + 1) * zoom;
  const width = 0.5 * heading.width - left;
  drawFootfalls(surface, action, timesOf(action), { x: 0.5 * heading.width, y: middle - 0.5 * height, width, height });
}

export function gaitSheet(easel: Easel, actions: Action[], width: number): Sheet {
  const zoom = width / FULL_WIDTH;
  const { sections, height } = layOut(easel, actions, zoom);

  async function draw(onView: () => Promise<void>): Promise<Surface> {
    const surface = createSurface(width, height);
    fill(surface, { x: 0, y: 0, width, height }, PAPER);
    for (const section of sections) {
      easel.select(section.action);
      drawHeading(surface, section, trackTileFor(easel.model), zoom);
      for (const { angle, tiles } of section.strips) {
        easel.aimFromAfar(tiles[0].width, tiles[0].height, angle);
        for (const [pose, time] of timesOf(section.action).entries()) {
          const { x, y } = tiles[pose];
          easel.draw(time, surface, x, y);
          const style = { size: 17 * zoom, colour: PAPER };
          const indent = letter(surface, `${pose + 1}`, x + 8 * zoom, y + 14 * zoom, { ...style, bold: true });
          const label = `${time.toFixed(2)} s${pose === 0 ? `, ${angle.name}` : ''}`;
          letter(surface, label, x + indent + 16 * zoom, y + 14 * zoom, style);
          await onView();
        }
      }
    }
    return surface;
  }

  return { views: POSES * sections.flatMap(({ strips }) => strips).length, draw };
}
