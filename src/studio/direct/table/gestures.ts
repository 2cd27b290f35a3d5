// Turns the pointer's events on the plan into clicks and drags.

import type { Signal } from '@preact/signals';
import type { Vec2 } from '../../../core/vector.ts';
import { apart } from '../../../worlds/table/plane.ts';
import type { Pixel } from '../paths.tsx';
import { between, pixelOf, SLOP } from '../theatre-view.tsx';
import type { Drawn } from './drawing.tsx';
import type { Change, Handle, TableEditor } from './editor.ts';
import { type Piece, pieceAt } from './layout.ts';
import { within, type Zoom } from './lens.ts';

/** How near a pointer must come, in pixels. */
const REACH = { mouse: 6, finger: 14 };
const HANDLE_RADIUS = 7;

interface Press {
  pointer: number;
  from: Pixel;
  zoom: Zoom;
  piece?: Piece;
  handle?: Handle;
  isDrag?: boolean;
  change?: Change;
}

export class Gestures {
  private readonly editor: TableEditor;
  private readonly zoom: Signal<Zoom>;
  private press?: Press;

  constructor(editor: TableEditor, zoom: Signal<Zoom>) {
    this.editor = editor;
    this.zoom = zoom;
  }

  down(event: PointerEvent, { layout, lens }: Drawn): void {
    if (event.button !== 0 || this.press) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const from = pixelOf(event);
    const point = lens.toCloth(from);
    const reach = event.pointerType === 'touch' ? REACH.finger : REACH.mouse;
    const piece = pieceAt(layout, point, reach / lens.scale);
    const handle = this.editor.handles().find(({ position }) => {
      const isNearer = !piece || apart(position, point) < apart(piece.position, point);
      return isNearer && between(lens.toPixel(position), from) <= HANDLE_RADIUS + reach;
    });
    this.press = { pointer: event.pointerId, from, zoom: this.zoom.peek(), piece, handle };
  }

  move(event: PointerEvent, { layout, lens }: Drawn): void {
    const { press, editor } = this;
    if (press?.pointer !== event.pointerId) return;
    const to = pixelOf(event);
    press.isDrag ||= between(press.from, to) > SLOP;
    if (!press.isDrag) return;
    const { handle, piece, from, zoom } = press;
    const way = [(to[0] - from[0]) / lens.scale, (from[1] - to[1]) / lens.scale];
    const carried = (point: Vec2, sign = 1): Vec2 => [point[0] + sign * way[0], point[1] + sign * way[1]];
    if (handle) press.change = editor.pulled(handle, lens.toCloth(to));
    else if (piece && piece.sort !== 'pocket') press.change = editor.moved(piece, carried(piece.position));
    else this.zoom.value = within(layout, zoom.factor, carried(zoom.shift, -1));
    if (!press.change) return;
    if (editor.tool.peek() !== 'goal') editor.select(handle?.piece ?? piece);
    editor.sketch(press.change);
  }

  up(event: PointerEvent, { lens }: Drawn): void {
    const { press, editor } = this;
    if (press?.pointer !== event.pointerId) return;
    this.press = undefined;
    const { piece, handle, change, isDrag } = press;
    if (change) editor.director.edit(change);
    else if (!isDrag)
      editor.act(lens.toCloth(press.from), piece ?? (editor.tool.peek() === 'move' ? handle?.piece : undefined));
  }

  /** Whether there was a press to call off. */
  cancel(): boolean {
    const wasPressed = this.press !== undefined;
    this.press = undefined;
    this.editor.director.dropSketch();
    return wasPressed;
  }
}
