import { bake } from 'gambol';
import { Viewer } from 'gambol/viewer';

const bar = document.querySelector('progress');

const { files } = await bake('dam-break', {
  outputs: ['dam.glb'],
  overrides: { resolution: 32 },
  onProgress({ done, total }) {
    bar.value = done / total;
  },
});

const viewer = new Viewer(document.querySelector('canvas'));
await viewer.load(files.get('dam.glb'));
viewer.play();
bar.hidden = true;
