import {
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  StreamTarget,
  type StreamTargetChunk,
  type VideoCodec,
  WebMOutputFormat,
} from 'mediabunny';
import { createSurface, type Recorder, type Reel, resample, type Write } from './recorder.ts';

/** WebM counts time in milliseconds, and H.264's levels limit the rate. */
const MOST_FPS = 240;
/** Spray and glints need about this much. */
const BITS_PER_PIXEL = 0.45;
/** In order of preference: the most widely played first. */
const CODECS: Record<'webm' | 'mp4', VideoCodec[]> = { webm: ['vp9', 'vp8', 'av1'], mp4: ['avc', 'vp9', 'av1'] };

export async function recordVideo(format: 'webm' | 'mp4', reel: Reel, write: Write): Promise<Recorder> {
  const { frames, fps } = resample(reel, MOST_FPS);
  // Colour is stored for blocks of 2 × 2 pixels.
  const [width, height] = [reel.width, reel.height].map((side) => side - (side % 2));
  const bitrate = Math.round(Math.max(BITS_PER_PIXEL * width * height * Math.min(Math.max(fps, 10), 60), 2e5));
  const codec = await getFirstEncodableVideoCodec(CODECS[format], { width, height, bitrate });
  if (!codec)
    throw new Error(`this browser cannot encode .${format} at ${width} × ${height}. Try another format or size.`);

  const surface = createSurface(width, height);
  const source = new CanvasSource(surface.canvas, { codec, bitrate });
  const file = new WritableStream<StreamTargetChunk>({ write: ({ data, position }) => write(data, position) });
  const output = new Output({
    format: format === 'webm' ? new WebMOutputFormat() : new Mp4OutputFormat({ fastStart: false }),
    target: new StreamTarget(file, { chunked: true, chunkSize: 2 ** 20 }),
  });
  output.addVideoTrack(source, { frameRate: fps });
  await output.start();

  let added = 0;
  return {
    frames,
    async add(picture) {
      surface.drawImage(picture, 0, 0);
      await source.add(added++ / fps, 1 / fps);
    },
    finish: () => output.finalize(),
  };
}
