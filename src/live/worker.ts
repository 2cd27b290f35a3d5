// The worker in which a live liquid runs, so that neither its set-up nor its steps hold up the page.
// It is built with the liquid as its only world, so that `openScene` refuses any other kind.

import type { FramePart } from '../core/take.ts';
import type { Simulation } from '../core/world.ts';
import { shadeProps } from '../formats/glb/props.ts';
import { wallMasks } from '../geometry/mesh-measure.ts';
import { shade } from '../geometry/normals.ts';
import { obstacleName } from '../geometry/obstacles.ts';
import { faultOf } from '../jobs/messages.ts';
import { gpuOnOffer } from '../workflows/gpu-on-offer.ts';
import type { Host } from '../workflows/host.ts';
import { createSimulation, type OpenScene, openScene, withOverrides } from '../workflows/open-scene.ts';
import { webHost, webSource } from '../workflows/web-host.ts';
import type { LiquidScene } from '../worlds/liquid/schema.ts';
import type { Facts, Glimpse, Opening, Reply, Request, Stepping } from './messages.ts';

const warnings: string[] = [];
let running: { world: Simulation; opened: OpenScene };
/** It is lost for good if the browser cannot hand a picture from WebGPU to WebGL. */
let canDraw = true;

async function open({ scene, base, onCpu, ...options }: Opening): Promise<Facts> {
  const host: Host = { ...webHost, source: (location) => webSource(String(location), base) };
  const onWarning = (message: string): void => void warnings.push(message);
  const opened = await openScene(host, scene, { ...options, onWarning });
  const create = async (device: 'cpu' | 'gpu'): Promise<Simulation> => {
    const given = withOverrides(opened.given, { overrides: device === 'cpu' ? onCpu : undefined }) as object;
    const checked = await openScene(host, { ...given, device } as Opening['scene'], {}).catch((error) =>
      Promise.reject(opened.locate(error)),
    );
    return createSimulation({ ...opened, scene: checked.scene, context: { ...opened.context, steerable: true } });
  };
  const { device, obstacles } = opened.scene as LiquidScene;
  let world: Simulation | undefined;
  if (opened.context.gives('device')) world = await create(device);
  else if ((await gpuOnOffer(host)) === 'hardware')
    world = await create('gpu').catch((error: Error) => void onWarning(`The CPU is used, since ${error.message}`));
  world ??= await create('cpu');
  running = { world, opened };
  const stage = { ...world.stage, props: shadeProps(world.stage.props) };
  return { stage, obstacles: obstacles.map(obstacleName), adapter: world.remote?.adapter };
}

function stopDrawing({ message }: Error): undefined {
  canDraw = false;
  warnings.push(`The liquid is shown as a mesh, which is slower, since ${message}`);
}

async function step({ frames, goals, needsMesh }: Stepping): Promise<Glimpse> {
  const { world } = running;
  for (let frame = 0; frame < frames; frame++) {
    for (const [obstacle, position] of goals) world.steer?.(obstacle, position);
    for await (const _share of (world.remote ?? world).stepGradually());
  }
  const volume = needsMesh || !canDraw ? undefined : await world.remote?.draw().catch(stopDrawing);
  if (!volume) await world.remote?.fetch();
  const { time, surface, poses } = world.capture(new Set<FramePart>(volume ? [] : ['surface']));
  return {
    time,
    volume,
    surface: surface && shade(surface, { cosine: -Infinity, walls: wallMasks(surface.positions, world.stage.bounds) }),
    poses,
  };
}

async function answer(request: Request): Promise<{ facts?: Facts; glimpse: Glimpse }> {
  if ('step' in request)
    return { glimpse: await step(request.step).catch((error) => Promise.reject(running.opened.locate(error))) };
  return { facts: await open(request.open), glimpse: await step({ frames: 0, goals: [], needsMesh: false }) };
}

addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  const outcome = await answer(data).catch((error) => ({ fault: faultOf(error) }));
  const reply: Reply = { ...outcome, warnings: warnings.splice(0) };
  postMessage(reply, { transfer: 'glimpse' in reply && reply.glimpse.volume ? [reply.glimpse.volume.image] : [] });
});
