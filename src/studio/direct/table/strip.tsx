// Under the plan: what to do next, or the numbers of what is selected.

import { Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Vec2 } from '../../../core/vector.ts';
import { toDigits } from '../../../formats/words.ts';
import type { TableSceneInput } from '../../../worlds/table/schema.ts';
import { Button, Segments } from '../../ui/button.tsx';
import { Figure, gridBelow } from '../fields.tsx';
import type { Change, Errand, TableEditor } from './editor.ts';
import { reshape } from './edits.ts';
import type { Layout, Piece } from './layout.ts';

const DEGREE = Math.PI / 180;
/** Typed speeds and angles are kept to this share of the speed, so that they read back as they were typed. */
const TYPED = 1e-6;

const ERRANDS: { value: Errand; text: string; hint: string }[] = [
  { value: 'ends', text: 'Ends', hint: 'It ends where you click' },
  { value: 'passes', text: 'Passes', hint: 'It passes where you click' },
  { value: 'avoids', text: 'Avoids', hint: 'It keeps out of the place, or away from the ball, that you click' },
];

interface StripProps {
  editor: TableEditor;
  layout: Layout;
}

function Numbers({ editor, layout, piece }: StripProps & { piece: Piece }): JSX.Element {
  const { sort, index, title, position, radius, half } = piece;
  const edit = (change: Change): void => editor.director.edit(change);
  const step = 10 * layout.grid;
  const [vx, vy] = sort === 'ball' ? layout.table.balls[index].velocity : [0, 0];
  const [speed, angle] = [Math.hypot(vx, vy), Math.atan2(vy, vx)];
  const paint =
    (color: string): Change =>
    (scene: TableSceneInput) => {
      scene.balls[index].color = color;
    };
  return (
    <>
      {sort === 'ball' && (
        <input
          type="color"
          aria-label="Colour"
          value={layout.colors[index]}
          onChange={(event) => edit(paint(event.currentTarget.value))}
        />
      )}
      <strong>{title}</strong>
      {['x', 'y'].map((label, axis) => (
        <Figure
          key={label}
          {...{ label, step }}
          value={position[axis]}
          onChange={(to) => edit(editor.moved(piece, position.with(axis, to) as Vec2))}
        />
      ))}
      {half?.map((side, axis) => (
        <Figure
          key={axis}
          label={axis === 0 ? 'Width' : 'Height'}
          {...{ step, value: 2 * side, min: layout.grid }}
          onChange={(to) => edit((scene) => reshape(scene, piece, { half: half.with(axis, to / 2) as Vec2 }))}
        />
      ))}
      {!half && <Figure label="Radius" value={radius} step={step} onChange={(to) => edit(editor.sized(piece, to))} />}
      {sort === 'ball' && (
        <Figure
          label="Speed"
          value={toDigits(speed, 4)}
          min={0}
          step={gridBelow(layout.span / 10)}
          onChange={(to) => edit(editor.aimed(piece, to, angle, TYPED))}
        />
      )}
      {speed > 0 && (
        <Figure
          label="Aim"
          unit="°"
          value={Number((angle / DEGREE).toFixed(2))}
          step={0.5}
          onChange={(to) => edit(editor.aimed(piece, speed, to * DEGREE, TYPED))}
        />
      )}
      <Button icon={Trash2} look="quiet" label={`Remove ${title} (Delete)`} onClick={() => editor.remove(piece)} />
    </>
  );
}

export function Strip({ editor, layout }: StripProps): JSX.Element {
  const [tool, piece] = [editor.tool.value, editor.selected.value];
  if (editor.view.value === '3D') return <p>Drag to look around. Go back to Plan to change the table.</p>;
  if (tool === 'ball' || tool === 'bumper')
    return (
      <>
        <p>Click the cloth to place a {tool}.</p>
        <Button onClick={() => editor.add(tool, layout.centre)}>Place one in the middle</Button>
      </>
    );
  if (tool === 'goal' && piece?.sort === 'ball')
    return (
      <>
        <p>
          <strong>{piece.title}</strong>: click a pocket, a ball to hit, a place, or itself to stay on the table.
        </p>
        <Segments
          label="At a place"
          options={ERRANDS}
          value={editor.errand.value}
          onChange={(errand) => {
            editor.errand.value = errand;
          }}
        />
      </>
    );
  if (tool === 'goal') return <p>Click a ball, and then where it should go.</p>;
  if (piece) return <Numbers {...{ editor, layout, piece }} />;
  return <p>Drag a ball to move it, or its arrow to aim. To pot one, click it and then a pocket.</p>;
}
