import { GIFEncoder, nearestColorIndex, type Palette, quantize } from 'gifenc';
import { createSurface, type Recorder, type Reel, resample, spreadFrames, type Write } from './recorder.ts';

/** Delays are in hundredths of a second, and players slow down any under two. */
const MOST_FPS = 50;
const LONGEST_DELAY = 0xffff;
/** The palette's spare index, which marks a pixel as unchanged. */
const UNCHANGED = 255;
const KEEP_PREVIOUS_FRAME = 1;
const PALETTE_FRAMES = 4;
/** An ordered dither stays put from frame to frame, where error diffusion would crawl. */
const BAYER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5].map((rank) => Math.round(0.4 * (rank - 7.5)));

/** One palette for the whole take, so that colours do not flicker and still pixels can be left out. */
function choosePalette(reel: Reel, draw: (frame: number) => OffscreenCanvas): Palette {
  const frames = spreadFrames(reel.frames, PALETTE_FRAMES);
  const [width, height] = [Math.min(reel.width, 480), Math.min(reel.height, 270)];
  const strip = createSurface(width, height * frames.length);
  strip.imageSmoothingEnabled = false;
  for (const [row, frame] of frames.entries()) strip.drawImage(draw(frame), 0, row * height, width, height);
  return quantize(strip.getImageData(0, 0, width, strip.canvas.height).data, UNCHANGED);
}

/** gifenc's own mapping keeps only five bits of red and blue, which bands a smooth floor. This one keeps seven. */
function createMapper(palette: Palette): (image: ImageData) => Uint8Array {
  const known = new Uint8Array(2 ** 21).fill(UNCHANGED);
  const level = (value: number): number => Math.min(Math.max(value, 0), 255) >> 1;
  return ({ data, width, height }) => {
    const indices = new Uint8Array(width * height);
    for (let y = 0, pixel = 0; y < height; y++)
      for (let x = 0; x < width; x++, pixel++) {
        const dither = BAYER[4 * (y & 3) + (x & 3)];
        const red = level(data[4 * pixel] + dither);
        const green = level(data[4 * pixel + 1] + dither);
        const blue = level(data[4 * pixel + 2] + dither);
        const key = (red << 14) | (green << 7) | blue;
        if (known[key] === UNCHANGED) known[key] = nearestColorIndex(palette, [2 * red, 2 * green, 2 * blue]);
        indices[pixel] = known[key];
      }
    return indices;
  };
}

export function recordGif(reel: Reel, write: Write, draw: (frame: number) => OffscreenCanvas): Recorder {
  const { width, height } = reel;
  const { frames, fps } = resample(reel, MOST_FPS);
  const palette = choosePalette(reel, draw);
  const toIndices = createMapper(palette);
  const fullPalette = Array.from({ length: 256 }, (_, index) => palette[index] ?? [0, 0, 0]);
  const surface = createSurface(width, height);
  const encoder = GIFEncoder({ auto: false });
  encoder.writeHeader();
  let previous: Uint8Array = new Uint8Array(width * height).fill(UNCHANGED);
  let added = 0;
  let written = 0;

  async function flush(): Promise<void> {
    const bytes = encoder.bytes();
    encoder.reset();
    await write(bytes, written);
    written += bytes.length;
  }

  return {
    frames,
    async add(picture) {
      surface.drawImage(picture, 0, 0);
      const indices = toIndices(surface.getImageData(0, 0, width, height));
      const changes = indices.map((index, pixel) => (index === previous[pixel] ? UNCHANGED : index));
      // Rounding the times, not the delay, keeps the total right at rates such as 30 a second.
      const hundredths = Math.round((100 * (added + 1)) / fps) - Math.round((100 * added) / fps);
      encoder.writeFrame(changes, width, height, {
        ...(added === 0 ? { first: true, palette: fullPalette } : { transparent: true, transparentIndex: UNCHANGED }),
        delay: 10 * Math.min(hundredths, LONGEST_DELAY),
        dispose: KEEP_PREVIOUS_FRAME,
      });
      previous = indices;
      added++;
      await flush();
    },
    async finish() {
      encoder.finish();
      await flush();
    },
  };
}
