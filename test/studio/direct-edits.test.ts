import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Vec2 } from '../../src/core/vector.ts';
import { inspect } from '../../src/index.node.ts';
import { changesBetween } from '../../src/studio/direct/changes.ts';
import { type Grammar, rephrased, verbOf } from '../../src/studio/direct/goals/grammar.ts';
import { fateOf, setFate, setSpot } from '../../src/studio/direct/rigid/edits.ts';
import { grammarOf as rigidGrammar } from '../../src/studio/direct/rigid/grammar.ts';
import { remove, reshape, toggleGoal } from '../../src/studio/direct/table/edits.ts';
import { grammarOf as tableGrammar } from '../../src/studio/direct/table/grammar.ts';
import { freePlace, layoutOf, type Piece } from '../../src/studio/direct/table/layout.ts';
import { type Cast, surveyOf } from '../../src/studio/direct/work/survey.ts';
import { withField } from '../../src/studio/editor/splice.ts';
import { exampleScene } from '../../src/workflows/examples.ts';
import type { Scene } from '../../src/worlds/kinds.ts';
import type { RigidSceneInput } from '../../src/worlds/rigid/schema.ts';
import { checkTable } from '../../src/worlds/table/check.ts';
import { type TableSceneInput, tableSchema } from '../../src/worlds/table/schema.ts';
import { tableOf } from '../../src/worlds/table/table.ts';

const example = <Input>(name: string): Input => JSON.parse(exampleScene(name));
const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
const layoutFor = (scene: TableSceneInput) => layoutOf(tableSchema.parse(scene));
const pieceOf = (scene: TableSceneInput, title: string): Piece =>
  layoutFor(scene).pieces.find((piece) => piece.title === title) as Piece;
const castOf = async (scene: RigidSceneInput): Promise<Cast> => (await surveyOf({ scene, files: {} })).cast as Cast;

/** Gives the fields that the grammar's sentences use, having checked that the world takes each and that it reads back. */
async function fieldsOf(scene: Scene, grammar: Grammar): Promise<string[]> {
  const fields = new Set<string>();
  for (const { value: subject } of [grammar.subjects[0], grammar.subjects[grammar.subjects.length - 1]]) {
    const verbs = grammar.verbsFor(subject);
    for (const verb of verbs) {
      const goal = plain(rephrased({ ...grammar.fresh(), by: 1 }, grammar, subject, verb));
      await inspect({ ...scene, goals: [goal] } as Scene);
      expect(verbOf(goal, verbs)).toBe(verb);
      for (const field of Object.keys(goal)) fields.add(field);
    }
  }
  return [...fields].sort();
}

describe('editing a table', () => {
  test('changes only the text that it must', () => {
    const text = exampleScene('three-pockets');
    const scene = JSON.parse(text);
    reshape(scene, pieceOf(scene, 'blue'), { position: [-2, 4] });
    scene.balls.push({ position: [5, 5] });
    const edited = changesBetween(JSON.parse(text), scene).reduce((old, change) => withField(old, ...change), text);
    expect(edited).toBe(text.replace('[-3, 3]', '[-2, 4]').replace('[-3, -1] }', '$&,\n    { "position": [5, 5] }'));
  });

  const concave = [
    [0, 0],
    [900, 0],
    [900, 300],
    [300, 300],
    [300, 900],
    [0, 900],
  ] as Vec2[];
  test.each([
    example<TableSceneInput>('three-pockets'),
    example<TableSceneInput>('pool-break'),
    { version: 1, kind: 'table', rim: { points: concave }, ballRadius: 40, balls: [{ position: [99, 99] }] },
  ] as TableSceneInput[])('puts a ball only where it may start (%#)', (scene) => {
    const layout = layoutFor(scene);
    const ball = layout.pieces.find(({ sort }) => sort === 'ball') as Piece;
    const share = fc.integer({ min: -700, max: 700 }).map((part) => (part / 1000) * layout.span);
    fc.assert(
      fc.property(share, share, (x, y) => {
        const moved = structuredClone(scene);
        reshape(moved, ball, { position: freePlace(layout, ball, [layout.centre[0] + x, layout.centre[1] + y]) });
        expect(() => checkTable(tableOf(tableSchema.parse(moved)), () => {})).not.toThrow();
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("removes a ball's goals with it, and renumbers the others'", () => {
    const scene = example<TableSceneInput>('pool-break');
    scene.goals = [
      { ball: 8, pocket: 2 },
      { ball: 3, pocket: 1 },
      { ball: 'cue', hits: 'ball-9', each: [2, 3, 4] },
      { ball: 1, hits: 3 },
      { maxCollisions: 90 },
    ];
    remove(scene, pieceOf(scene, 'ball 3'));
    expect(scene.goals).toEqual([
      { ball: 7, pocket: 2 },
      { ball: 'cue', hits: 8, each: [2, 3] },
      { maxCollisions: 90 },
    ]);
  });

  test('lets a goal replace what it contradicts, and a second click remove it', () => {
    const scene = { ...example<TableSceneInput>('three-pockets'), goals: [{ ball: 0, pocket: null }] };
    toggleGoal(scene, 0, { hits: 'red' });
    toggleGoal(scene, 0, { pocket: 1 });
    toggleGoal(scene, 0, { hits: 3, not: true });
    expect(scene.goals).toEqual([
      { ball: 'cue', pocket: 1 },
      { ball: 'cue', hits: 3, not: true },
    ]);
    toggleGoal(scene, 0, { pocket: 1 });
    expect(scene.goals).toHaveLength(1);
  });

  test('has a sentence for every sort of goal', async () => {
    const scene = example<TableSceneInput>('three-pockets');
    const fields = await fieldsOf(scene, tableGrammar(tableSchema.parse(scene), layoutFor(scene)));
    expect(fields).toEqual(['ball', 'by', 'endsIn', 'hits', 'maxCollisions', 'not', 'passes', 'pocket']);
  });
});

describe("editing a rigid scene's goals", () => {
  test('takes one body out of a shared goal, and clears away a spot that is no longer used', async () => {
    const scene = example<RigidSceneInput>('dice');
    const cast = await castOf(scene);
    expect(fateOf(scene.goals ?? [], cast, 'red', 'endsIn')).toBe('tray');
    setFate(scene, cast, 'red', 'faceUp', 2);
    setSpot(scene, cast, 'red', [0, 0.01, 0], 0.03);
    expect(scene.goals).toEqual([
      { body: 'red', faceUp: 2 },
      { body: 'white', faceUp: 6 },
      { body: 'white', endsIn: 'tray' },
      { body: 'red', endsIn: 'red-rest' },
    ]);
    expect((await inspect(scene)).regions).toEqual(['tray', 'red-rest']);
    setFate(scene, cast, 'red', 'endsIn', undefined);
    expect((await inspect(scene)).regions).toEqual(['tray']);
  });

  test('has a sentence for every sort of goal', async () => {
    const scene = example<RigidSceneInput>('dice');
    expect((await fieldsOf(scene, rigidGrammar(await castOf(scene), 'red'))).join()).toBe(
      'body,by,endsIn,faceUp,hits,maxCollisions,not,passes,standing,total',
    );
  });
});
