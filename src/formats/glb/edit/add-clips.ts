// This edits the file's own JSON. A glTF library would rebuild the file, and drop the extensions that it does not know.
import { composed } from '../../../core/accents.ts';
import type { RigClip } from '../../../core/rig.ts';
import { isRecord } from '../../json/path.ts';
import { openGltf } from '../../model/gltf-container.ts';
import { GltfData } from '../../model/gltf-data.ts';
import type { ReadSibling } from '../../model/resources.ts';
import { quote } from '../../text.ts';
import { clipAnimation } from './clip-animation.ts';
import { embedBuffers } from './embed-buffers.ts';
import { embedImages } from './embed-images.ts';
import { GlbFile } from './glb-file.ts';
import { isOurs, type RawAnimation, type RawGltf, recordsIn } from './raw-gltf.ts';
import { reclaim } from './reclaim.ts';

type Warn = (message: string) => void;

export interface AddClipsOptions {
  /** Drops every animation that the file has. */
  replace?: boolean;
  /** Becomes `extras.gambol` of the default scene, beside its other extras. */
  sceneExtras?: object;
  /** Hears of a clip that had to take another name, and of an image that was not embedded. The caller adds the file. */
  warn?: Warn;
}

/** The same names are tried in the same order each time, so a renamed clip is replaced by the next of its kind. */
function freeName(name: string, taken: Set<string>): string {
  // Godot loops a clip by this ending.
  const ending = name.endsWith('-loop') ? '-loop' : '';
  const stem = name.slice(0, name.length - ending.length);
  let free = name;
  for (let tries = 1; taken.has(composed(free)); tries++)
    free = `${stem}-gambol${tries > 1 ? `-${tries}` : ''}${ending}`;
  return free;
}

/** An animation need have no name, and the file's own JSON may hold anything there. */
const nameOf = ({ name }: RawAnimation): string => (typeof name === 'string' ? composed(name) : '');

function withFreeNames(clips: RigClip[], existing: RawAnimation[], warn: Warn): RigClip[] {
  const taken = new Set(existing.filter((animation) => !isOurs(animation)).map(nameOf));
  return clips.map((clip) => {
    const name = freeName(clip.name, taken);
    taken.add(composed(name));
    if (name !== clip.name) warn(`already has a clip named ${quote(clip.name)}, so the new one is ${quote(name)}.`);
    return { ...clip, name };
  });
}

function noteOnScene(json: RawGltf, gambol: object, warn: Warn): void {
  if (!json.scenes?.length) {
    const children = new Set(json.nodes?.flatMap((node) => node.children ?? []));
    const roots = [...(json.nodes ?? []).keys()].filter((node) => !children.has(node));
    json.scenes = [roots.length > 0 ? { nodes: roots } : {}];
    json.scene = 0;
  }
  const scene = json.scenes[json.scene ?? 0] ?? json.scenes[0];
  const extras = scene.extras ?? {};
  if (isRecord(extras)) scene.extras = { ...extras, gambol };
  else warn(`its scene's "extras" is not an object, so Gambol's notes were not added to it.`);
}

/**
 * A GLB or glTF file as one self-contained GLB, with these clips added and all else as it was. A clip takes the place
 * of one of the same name that Gambol made, and yields the name to one that it did not.
 */
export async function addClips(
  bytes: Uint8Array,
  readSibling: ReadSibling,
  clips: RigClip[],
  { replace = false, sceneExtras, warn = () => {} }: AddClipsOptions = {},
): Promise<Uint8Array> {
  const { gltf, raw, binary } = openGltf(bytes);
  const data = new GltfData(gltf, binary, readSibling);
  const file = new GlbFile(raw as RawGltf);
  const { json } = file;
  await embedBuffers(file, data);

  const existing = recordsIn(json.animations);
  const spared = replace ? [] : existing;
  const named = withFreeNames(clips, spared, warn);
  const kept = spared.filter((animation) => !named.some(({ name }) => composed(name) === nameOf(animation)));
  json.animations = kept;
  reclaim(
    file,
    existing.filter((animation) => !kept.includes(animation)),
  );
  // Images go before the clips, which must stay last for their bytes to be reclaimed in turn.
  await embedImages(file, data, warn);

  // A new clip takes the index of the one that it replaces, since engines and extensions may know clips by index.
  const fresh = new Map(named.map((clip) => [composed(clip.name), clipAnimation(file, clip)]));
  json.animations = [...new Set([...spared.map((old) => fresh.get(nameOf(old)) ?? old), ...fresh.values()])];
  if (sceneExtras) noteOnScene(json, sceneExtras, warn);
  return file.pack();
}
