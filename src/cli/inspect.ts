import { inspect } from '../index.node.ts';
import { type SceneFlags, sceneOptions } from './scene-flags.ts';
import { Status } from './status.ts';
import { formatFacts, print, printJson } from './text.ts';

export async function runInspect(file: string, flags: SceneFlags): Promise<void> {
  const report = await inspect(file, sceneOptions(flags, new Status()));
  if (flags.json) printJson(report);
  else print(formatFacts({ ...report, warnings: undefined }));
}
