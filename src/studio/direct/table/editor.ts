// The table editor's tools: what a click, a drag and a key do to the scene.

import { batch, computed, signal } from '@preact/signals';
import { clamp } from '../../../core/numbers.ts';
import type { Vec2 } from '../../../core/vector.ts';
import type { Goal } from '../../../worlds/table/goal-schema.ts';
import { apart } from '../../../worlds/table/plane.ts';
import { type TableScene, type TableSceneInput, tableSchema } from '../../../worlds/table/schema.ts';
import { tell } from '../../ui/toasts.tsx';
import type { Director } from '../director.ts';
import { gridBelow, snapped } from '../fields.tsx';
import { aim, nameOf, remove, reshape, toggleGoal } from './edits.ts';
import { spotRadius } from './grammar.ts';
import { freePlace, isTheSame, isZone, type Layout, layoutOf, type Piece, widest } from './layout.ts';

export type Tool = 'move' | 'ball' | 'bumper' | 'goal';
export type Change = (scene: TableSceneInput) => void;

/** What a click on the cloth asks of a ball. */
export type Errand = 'ends' | 'passes' | 'avoids';

/** Something to drag, which aims a ball or sizes a bumper or a zone. */
export interface Handle {
  piece: Piece;
  position: Vec2;
}

/** In spans of the table, the arrow of a ball that crosses it in a second. Length goes as the root of speed. */
const ARROW = 0.2;

export class TableEditor {
  readonly director: Director;
  readonly tool = signal<Tool>('move');
  readonly errand = signal<Errand>('ends');
  readonly view = signal<'plan' | '3D'>('plan');
  private readonly picked = signal<Pick<Piece, 'sort' | 'index'> | undefined>(undefined);
  private last?: { scene: TableScene; layout: Layout };

  /** With any drag that is under way. A scene that has no table leaves the last one on show. */
  readonly state = computed(() => {
    const scene = (this.director.sketch.value ?? this.director.draft.value).checked as TableScene;
    try {
      this.last = { scene, layout: layoutOf(scene) };
    } catch {
      // The director's replay reports it.
    }
    return this.last;
  });
  readonly selected = computed(() => this.state.value?.layout.pieces.find((one) => isTheSame(one, this.picked.value)));

  constructor(director: Director) {
    this.director = director;
  }

  private get layout(): Layout {
    return this.state.peek()?.layout as Layout;
  }

  use(tool: Tool): void {
    batch(() => {
      this.tool.value = tool;
      this.view.value = 'plan';
      if (tool !== 'move' && (tool !== 'goal' || this.selected.peek()?.sort !== 'ball')) this.select();
    });
  }

  select(piece?: Pick<Piece, 'sort' | 'index'>): void {
    this.picked.value = piece;
  }

  /** Shows a change without making it. */
  sketch(change: Change): void {
    const { director } = this;
    const scene = director.edited(change);
    const { data: checked } = tableSchema.safeParse(scene);
    if (!checked) return;
    batch(() => {
      director.chosen.value = undefined;
      director.clock.rewind();
      director.sketch.value = { ...director.draft.peek(), scene, checked };
    });
  }

  /** A click, or Enter. `piece` is what is there, if it is not bare cloth. */
  act(at: Vec2, piece?: Piece): void {
    const [tool, selected] = [this.tool.peek(), this.selected.peek()];
    const isSolid = piece !== undefined && !isZone(piece);
    if ((tool === 'ball' || tool === 'bumper') && !isSolid) this.add(tool, at);
    else if (tool === 'goal' && piece?.sort === 'bumper') tell('A goal cannot be about a bumper.');
    else if (selected?.sort === 'ball' && (tool === 'goal' || piece?.sort === 'pocket')) this.ask(selected, at, piece);
    else if (piece?.sort === 'pocket') tell('Click a ball first, and then the pocket that it should drop in.');
    else this.select(tool !== 'goal' || piece?.sort === 'ball' ? piece : undefined);
  }

  add(sort: 'ball' | 'bumper', near: Vec2): void {
    const { layout } = this;
    const { ballRadius, balls, bumpers } = this.director.draft.peek().checked as TableScene;
    const radius =
      sort === 'ball'
        ? ballRadius
        : (bumpers.at(-1)?.radius ?? snapped(Math.max(ballRadius, layout.span / 40), layout.grid));
    const index = (sort === 'ball' ? balls : bumpers).length;
    const position = freePlace(layout, { sort, index, radius }, near);
    if (!position) {
      tell(`There is no room for another ${sort}.`, 'warning');
      return;
    }
    this.director.edit<TableSceneInput>((scene) => {
      if (sort === 'ball') scene.balls.push({ position });
      else scene.bumpers = [...(scene.bumpers ?? []), { position, radius }];
    });
    this.select({ sort, index });
  }

  remove(piece: Piece): void {
    if (piece.sort === 'ball' && this.layout.table.balls.length === 1) tell('A table needs one ball at least.');
    else if (piece.sort !== 'pocket') {
      this.director.edit<TableSceneInput>((scene) => remove(scene, piece));
      this.select();
    }
  }

  /** A ball or a bumper stops short of what it would overlap. */
  moved(piece: Piece, to: Vec2): Change {
    const { layout } = this;
    const position = isZone(piece) ? this.rounded(to) : (freePlace(layout, piece, to) ?? piece.position);
    return (scene) => reshape(scene, piece, { position });
  }

  sized(piece: Piece, wanted: number): Change {
    const { layout } = this;
    const { grid } = layout;
    const largest = isZone(piece) ? Infinity : Math.max(piece.radius, snapped(widest(layout, piece) - grid, grid));
    return (scene) => reshape(scene, piece, { radius: clamp(snapped(wanted, grid), grid, largest) });
  }

  /** The tip of each moving ball's arrow, and the handle of what is selected. */
  handles(): Handle[] {
    const { pieces, table, span } = this.layout;
    const selected = this.selected.peek();
    return pieces.flatMap((piece): Handle[] => {
      const { sort, index, position, radius, half = [radius, 0] } = piece;
      const [x, y] = position;
      if (sort !== 'ball') return piece === selected ? [{ piece, position: [x + half[0], y + half[1]] }] : [];
      const [vx, vy] = table.balls[index].velocity;
      const speed = Math.hypot(vx, vy);
      if (speed === 0) return piece === selected ? [{ piece, position: [x + radius + span / 25, y] }] : [];
      const reach = radius + ARROW * span * Math.sqrt(speed / span);
      return [{ piece, position: [x + (reach * vx) / speed, y + (reach * vy) / speed] }];
    });
  }

  /** A ball's handle, pulled into the ball, leaves it at rest. */
  pulled({ piece }: Handle, to: Vec2): Change {
    const { span, grid } = this.layout;
    const [dx, dy, reach] = [to[0] - piece.position[0], to[1] - piece.position[1], apart(to, piece.position)];
    if (piece.half) {
      const half = this.rounded([Math.max(grid, Math.abs(dx)), Math.max(grid, Math.abs(dy))]);
      return (scene) => reshape(scene, piece, { half });
    }
    if (piece.sort !== 'ball') return this.sized(piece, reach);
    const speed = span * (Math.max(0, reach - piece.radius) / (ARROW * span)) ** 2;
    return this.aimed(piece, speed, Math.atan2(dy, dx));
  }

  /** `angle` is in radians, anticlockwise from +x. */
  aimed({ index }: Piece, speed: number, angle: number, share = 1e-3): Change {
    const part = (value: number): number => (speed > 0 ? snapped(speed * value, gridBelow(speed * share)) : 0);
    return (scene) => aim(scene, index, [part(Math.cos(angle)), part(Math.sin(angle))]);
  }

  private rounded([x, y]: Vec2): Vec2 {
    return [snapped(x, this.layout.grid), snapped(y, this.layout.grid)];
  }

  private ask(ball: Piece, at: Vec2, target?: Piece): void {
    const errand = this.errand.peek();
    const not = errand === 'avoids' || undefined;
    const askOf = (scene: TableSceneInput): Goal => {
      if (isTheSame(ball, target)) return { pocket: null };
      if (target?.sort === 'pocket') return { pocket: target.index };
      if (target?.sort === 'ball') return { hits: nameOf(scene, target.index), not };
      const circle = { center: this.rounded(at), radius: spotRadius(this.layout) };
      const place = target?.sort === 'region' ? target.title : { circle };
      return errand === 'ends' ? { endsIn: place } : { passes: place, not };
    };
    this.director.edit<TableSceneInput>((scene) => toggleGoal(scene, ball.index, askOf(scene)));
    if (this.tool.peek() === 'goal') this.select();
  }
}
