// The table from above, where it is edited.
import { useComputed, useSignal } from '@preact/signals';
import { ZoomIn, ZoomOut } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Goal } from '../../../worlds/table/goal-schema.ts';
import type { TableScene } from '../../../worlds/table/schema.ts';
import { Button } from '../../ui/button.tsx';
import { useKeys, useSize } from '../../ui/hooks.ts';
import type { Finder } from '../finder.ts';
import { AllPaths, type Pixel } from '../paths.tsx';
import { pixelOf } from '../theatre-view.tsx';
import { at, Cloth, type Drawn, Face, GoalMarks, HandleMark, Rolling, Shape } from './drawing.tsx';
import type { TableEditor } from './editor.ts';
import { Gestures } from './gestures.ts';
import type { Layout, Piece } from './layout.ts';
import { lensOf, MOST_ZOOM, WHOLE, zoomed } from './lens.ts';

const NUDGES: Record<string, Pixel> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_STEP = 1.6;

function PieceButton({ editor, piece, layout, lens }: Drawn & { editor: TableEditor; piece: Piece }): JSX.Element {
  const { sort, position, title } = piece;
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, shiftKey } = event;
    if (key === 'Enter') editor.act(position, piece);
    else if (key === 'Delete' || key === 'Backspace') editor.remove(piece);
    else if (key in NUDGES && sort !== 'pocket') {
      const step = layout.grid * (shiftKey ? 100 : 10);
      editor.select(piece);
      editor.director.edit(
        editor.moved(piece, [position[0] + step * NUDGES[key][0], position[1] + step * NUDGES[key][1]]),
      );
    } else return;
    event.preventDefault();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      class={`piece ${sort}`}
      role="button"
      tabindex={0}
      aria-label={title}
      aria-pressed={piece === editor.selected.value}
      transform={at(lens.toPixel(position))}
      onKeyDown={onKeyDown}
    >
      <title>{title}</title>
      <g class="face">
        <Face {...{ piece, layout, lens }} />
      </g>
      <Shape name="halo" grow={3} {...{ piece, lens }} />
    </g>
  );
}

interface PlanProps {
  editor: TableEditor;
  finder: Finder;
  scene: TableScene;
  layout: Layout;
  /** Of the paths. */
  colors: string[];
}

export function Plan({ editor, finder, scene, layout, colors }: PlanProps): JSX.Element {
  const { director } = editor;
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  const zoom = useSignal(WHOLE);
  const gestures = useMemo(() => new Gestures(editor, zoom), [editor]);
  const isRolling = useComputed(() => director.clock.time.value > 0).value;
  const selected = editor.selected.value;
  const remove = (): void => selected && editor.remove(selected);
  useKeys({
    Delete: remove,
    Backspace: remove,
    Escape: () => gestures.cancel() || (selected ? editor.select() : editor.use('move')),
  });

  const lens = lensOf(layout, size.value ?? [1, 1], zoom.value);
  const drawn = { layout, lens };
  const zoomBy = (step: number, about?: Pixel): void => {
    zoom.value = zoomed(layout, zoom.peek(), step, about && lens.toCloth(about));
  };
  const buttons = (sorts: string[]): JSX.Element[] =>
    layout.pieces
      .filter(({ sort }) => sorts.includes(sort))
      .map((piece) => <PieceButton key={`${piece.sort} ${piece.index}`} {...{ editor, piece, ...drawn }} />);
  const goals = (director.shown.value?.find?.stored.goals as Goal[] | undefined) ?? scene.goals;
  return (
    <div class="picture" ref={box}>
      {size.value && (
        // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot draw.
        <svg
          class={`plan with-${editor.tool.value}${isRolling ? ' is-rolling' : ''}`}
          role="group"
          aria-label="The table"
          onPointerDown={(event) => gestures.down(event, drawn)}
          onPointerMove={(event) => gestures.move(event, drawn)}
          onPointerUp={(event) => gestures.up(event, drawn)}
          onPointerCancel={() => gestures.cancel()}
          onWheel={(event) => {
            event.preventDefault();
            zoomBy(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 200)), pixelOf(event));
          }}
        >
          <radialGradient id="ball-shine" cx="0.38" cy="0.32" r="0.72">
            <stop offset="0" stop-color="#fff" stop-opacity="0.35" />
            <stop offset="0.45" stop-color="#fff" stop-opacity="0" />
            <stop offset="1" stop-color="#000" stop-opacity="0.4" />
          </radialGradient>
          <Cloth {...drawn} />
          {buttons(['region', 'spot', 'pocket', 'bumper'])}
          <GoalMarks {...{ goals, scene, ...drawn }} />
          <AllPaths {...{ director, finder, colors }} project={lens.project} />
          {buttons(['ball'])}
          {editor.handles().map((handle) => (
            <HandleMark key={`${handle.piece.sort} ${handle.piece.index}`} handle={handle} {...drawn} />
          ))}
          <Rolling director={director} {...drawn} />
        </svg>
      )}
      <div class="hud bottom right zoom">
        <Button
          icon={ZoomOut}
          look="quiet"
          label="Zoom out"
          disabled={zoom.value.factor === 1}
          onClick={() => zoomBy(1 / ZOOM_STEP)}
        />
        <Button
          icon={ZoomIn}
          look="quiet"
          label="Zoom in"
          disabled={zoom.value.factor === MOST_ZOOM}
          onClick={() => zoomBy(ZOOM_STEP)}
        />
      </div>
    </div>
  );
}
