import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TETRAHEDRON, withMesh, workspace } from './run.ts';

test.each<[string, RegExp]>([
  ['frolic', /unknown command 'frolic'/],
  ['bake', /missing required argument/],
  ['bake small.json --threads 0', /--threads.*whole number from 1/],
  ['bake small.json --max-size 15', /with its unit/],
  ['bake small.json -o a.png --picture-size 9999x10', /from 16 to 4096/],
  ['bake small.json -o a.glb --no-output', /Leave one of them out/],
  ['bake dam-braek', /dam-braek: is neither a file nor a built-in example\. Did you mean "dam-break"\?/],
  ['bake absent.json', /absent\.json: there is no file/],
  ['bake rock.obj', /rock\.obj: is a model, not a scene/],
  ['bake broken.json', /broken\.json: line 2/],
  ['bake small.json --set kind=liqiud', /small\.json: kind: .*Did you mean "liquid"\?/],
  ['bake small.json --set resolution=-1', /small\.json: resolution: /],
  ['bake small.json --set resolution=2000', /small\.json: resolution: .*\d (GB|GiB|TB|TiB)/],
  ['bake lost.json', /lost\.json: obstacles\[0\]\.mesh.*lost\.obj: there is no file/],
  ['bake small.json -o a.glb -o a.fbx', /a\.fbx: "\.fbx" is not an output format\. Use one of \.glb/],
  ['bake small.json -o a.glb -o ./a.glb', /a\.glb: is named as an output twice/],
  ['bake small.json -o a.csv -o small.json/a.glb', /small\.json\/a\.glb: part of this path is a file/],
  ['bake small.json -o a.csv -o folder.glb', /folder\.glb: this is a folder/],
  ['bake rocky.json -o rock.obj', /rock\.obj: is an input of this scene/],
  ['bake stony.json -o stone2.obj', /stone2_0004\.obj: is an input of this scene, and would be taken for a frame/],
  ['bake stony.json -o stone#_0004.obj', /stone2_0004\.obj: is an input of this scene/],
  ['evolve inchworm --generations 0 --db a.glb -o a.glb', /a\.glb: is named as an output twice/],
  ['bake small.json -o link.glb', /link\.glb: is an input of this scene/],
  ['examples dam-break -o small.json', /small\.json: already exists/],
])('gambol %s exits with 2, says why, and touches nothing', async (command, message) => {
  const space = workspace();
  space.write('rock.obj', TETRAHEDRON);
  space.write('rocky.json', withMesh('rock.obj'));
  space.write('stone2_0004.obj', TETRAHEDRON);
  space.write('stony.json', withMesh('stone2_0004.obj'));
  space.write('lost.json', withMesh('lost.obj'));
  space.write('broken.json', '{ "version": 1,\n  "kind" "liquid" }');
  mkdirSync(space.path('folder.glb'));
  symlinkSync('small.json', space.path('link.glb'));
  const before = space.list();
  const { status, stdout, stderr } = await space.run(...command.split(' '));
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at |simulating/);
  expect({ status, stdout, files: space.list() }).toEqual({ status: 2, stdout: '', files: before });
});
