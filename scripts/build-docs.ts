import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './project.ts';
import { sceneReference } from './scene-reference.ts';

writeFileSync(join(root, 'docs', 'scenes.md'), await sceneReference());
