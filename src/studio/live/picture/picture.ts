import { Box3, Group, Mesh, Vector3 } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import type { Bounds } from '../../../core/vector.ts';
import { Model } from '../../../viewer/model.ts';
import { materialOf, placeProp, propOf, type Textures } from '../../../viewer/stage-objects.ts';
import { tankGeometry } from '../../../viewer/volume/march.ts';
import type { Overlay } from '../types.ts';
import type { Scenery, Shot } from '../worker/run.ts';
import { Arrows } from './arrows.ts';
import { type Subject, subjectOf } from './subjects.ts';

/** A run's scene as a model of the viewer's, which is posed from snapshots and not from a clip. */
export class Picture {
  readonly model: Model;
  readonly arrows = new Arrows();
  private readonly props: Group[];
  /** A liquid on the GPU has none: it is a volume, which the viewer draws by itself. */
  private readonly subject?: Subject;

  constructor(scenery: Scenery, textures: Textures) {
    const { fps, bounds, view, deformable, props, surface } = scenery.stage;
    const scene = new Group();
    scene.userData.gambol = { fps, bounds, view, deformable: deformable && {} };
    this.props = props.map((prop) => propOf(prop, textures));
    for (const prop of this.props) scene.add(prop);
    if (scenery.isVolume) scene.add(new Mesh(tankGeometry(bounds.max), materialOf(surface?.material)));
    else this.subject = subjectOf(scene, scenery, textures);
    this.model = new Model({ scene, animations: [] } as unknown as GLTF, this.subject?.particles);
  }

  /** Is told of every frame, in order. */
  note(shot: Shot): void {
    if (shot.readings) this.subject?.note?.(shot);
  }

  pose(shot: Shot, { min, max }: Bounds, overlay?: Overlay): void {
    const { model } = this;
    for (const key of shot.poses) placeProp(this.props[key.prop], key);
    for (const [index, prop] of this.props.entries()) prop.scale.setScalar(index === shot.hiddenProp ? 0 : 1);
    const isColoured = shot.readings && this.subject?.pose(shot, overlay);
    model.volume = shot.volume;
    model.refit(new Box3(new Vector3(...min), new Vector3(...max)));
    model.pose(0);
    if (shot.readings) this.arrows.pose(shot.readings, overlay, model.root.matrix, isColoured ? 'white' : 'coloured');
  }

  dispose(): void {
    this.model.dispose();
    this.arrows.dispose();
  }
}
