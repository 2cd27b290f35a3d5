// What the sheets share: their colours, their lettering, and how they are drawn and saved.
import type { Write } from './recorder.ts';

export type Surface = OffscreenCanvasRenderingContext2D;

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A still picture that is put together from several views. */
export interface Sheet {
  /** How many views it takes. */
  views: number;
  /** Calls `onView` after each. */
  draw(onView: () => Promise<void>): Promise<Surface>;
}

/** A sheet's width at the default size, and the spaces in it at that width, in pixels. */
export const FULL_WIDTH = 1920;
export const GAP = 4;
export const MARGIN = 20;

export const PAPER = '#141b24';
const INK = '#f2f5f9';
export const FAINT_INK = '#a3b1c2';

interface Lettering {
  /** In pixels. */
  size: number;
  colour?: string;
  bold?: boolean;
  align?: CanvasTextAlign;
  /** Longer text is squeezed to this width. */
  room?: number;
}

/** Writes text with its middle at the height `y`. Returns its width. */
export function letter(surface: Surface, text: string, x: number, y: number, style: Lettering): number {
  const { size, colour = INK, bold = false, align = 'left', room } = style;
  surface.font = `${bold ? 600 : 400} ${size}px system-ui, sans-serif`;
  Object.assign(surface, { fillStyle: colour, textAlign: align, textBaseline: 'middle' });
  surface.fillText(text, x, y, room);
  return Math.min(surface.measureText(text).width, room ?? Infinity);
}

/** Labels a picture in its top left corner, on a plate, so that it reads on any background. */
export function tag(surface: Surface, text: string, { x, y, width }: Area, size: number): void {
  const style = { size, bold: true, room: Math.max(1, width - 2 * size) };
  const length = letter(surface, text, x, y, { ...style, colour: 'transparent' });
  surface.fillStyle = `${PAPER}c0`;
  surface.beginPath();
  surface.roundRect(x + 0.5 * size, y + 0.5 * size, length + size, 1.6 * size, 0.35 * size);
  surface.fill();
  letter(surface, text, x + size, y + 1.33 * size, style);
}

export function fill(surface: Surface, { x, y, width, height }: Area, colour: string): void {
  surface.fillStyle = colour;
  surface.fillRect(x, y, width, height);
}

export async function writePng(surface: Surface, write: Write): Promise<void> {
  const png = await surface.canvas.convertToBlob({ type: 'image/png' });
  await write(new Uint8Array(await png.arrayBuffer()), 0);
}
