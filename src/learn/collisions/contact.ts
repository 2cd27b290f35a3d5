// Our formulation. From features that no rotation, reflection or moving observer changes, the network gives the
// coefficients of an impulse. It starts as the best constant law, and learns only how the data depart from that.
import { mean } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import type { Objective } from '../levenberg-marquardt.ts';
import { Perceptron } from '../perceptron.ts';
import { constantLaw, type Observation } from './constant-law.ts';
import {
  applyResponse,
  bounded,
  COEFFICIENTS,
  type Coefficients,
  type ContactFrame,
  frameOf,
  observe,
  respond,
} from './contact-frame.ts';
import { type ContactDesign, type Outline, rangesOf, scaledInputs } from './design.ts';
import type { CollisionLaw, CollisionSample } from './sample.ts';

/** A coefficient is its output times this, which sets how far the prior on the weights lets it vary. */
export const OUTPUT_GAIN = 1 / 16;

const FEATURES = 3;
const RESIDUALS = 3;
/** Rounding leaves spheres that only touch overlapping by less than this share of their size. */
const TOUCHING = 1e-6;

/** How fast, how glancing and how deep a hit is, each from 0 to 1. */
function featuresOf({ closing, slip, depth }: ContactFrame, typicalSpeed: number): number[] {
  const speed = Math.abs(closing);
  return [speed / (speed + typicalSpeed), slip / (slip + speed || 1), depth];
}

const inputsOf = (design: ContactDesign, frames: readonly ContactFrame[]): Float64Array =>
  scaledInputs(
    frames.map((frame) => featuresOf(frame, design.typicalSpeed)),
    design.inputs,
    1,
  );

const observationsOf = (outline: Outline, samples: readonly CollisionSample[]): Observation[] =>
  samples.map((sample) => {
    const frame = frameOf(sample, outline);
    return { frame, seen: observe(sample, frame) };
  });

export const contactNetwork = ({ layers }: Outline): Perceptron =>
  new Perceptron([FEATURES, ...layers, COEFFICIENTS.length]);

export function contactDesign(outline: Outline, samples: readonly CollisionSample[]): ContactDesign {
  const frames = samples.map((sample) => frameOf(sample, outline));
  const typicalSpeed = mean(frames.map(({ closing }) => Math.abs(closing))) || 1;
  const [speeds, angles, depths] = rangesOf(frames.map((frame) => featuresOf(frame, typicalSpeed)));
  // Where nothing is shifted, an overlap is rounding or an error of measurement.
  const shifts = depths[1] > TOUCHING && samples.some(({ shift }) => shift.some((value) => value !== 0));
  return { formulation: 'contact', ...outline, inputs: [speeds, angles, shifts ? depths : [0, 0]], typicalSpeed };
}

export function contactStart(design: ContactDesign, samples: readonly CollisionSample[], random: Random): Float64Array {
  const network = contactNetwork(design);
  const weights = network.start(random);
  const law = constantLaw(observationsOf(design, samples));
  const { first, fan } = network.layers[network.layers.length - 1];
  for (const [output, name] of COEFFICIENTS.entries())
    weights[first + (output + 1) * fan - 1] = law[name] / OUTPUT_GAIN;
  return weights;
}

/** The coefficients are not bounded here, since the elastic law lies on the bound, where the slope would vanish. */
export function contactObjective(design: ContactDesign, samples: readonly CollisionSample[]): Objective {
  const count = samples.length;
  const observations = observationsOf(design, samples);
  const perSpeed = 1 / design.typicalSpeed;
  const perLength = design.inputs[2][1] > 0 ? 1 / (design.inputs[2][1] * design.radii[1]) : 0;
  const coefficientsAt = (outputs: Float64Array, sample: number): Coefficients => ({
    restitution: OUTPUT_GAIN * outputs[sample],
    friction: OUTPUT_GAIN * outputs[count + sample],
    grip: OUTPUT_GAIN * outputs[2 * count + sample],
    separation: OUTPUT_GAIN * outputs[3 * count + sample],
  });
  return {
    samples: count,
    inputs: inputsOf(
      design,
      observations.map(({ frame }) => frame),
    ),
    residuals(outputs) {
      const residuals = new Float64Array(RESIDUALS * count);
      for (const [sample, { frame, seen }] of observations.entries()) {
        const { push, rub, shift } = respond(frame, coefficientsAt(outputs, sample));
        residuals[sample] = (push - seen.push) * perSpeed;
        residuals[count + sample] = (rub - seen.rub) * perSpeed;
        residuals[2 * count + sample] = (shift - seen.shift) * perLength;
      }
      return residuals;
    },
    slopes(outputs) {
      const slopes = new Float64Array(COEFFICIENTS.length * RESIDUALS * count);
      for (const [sample, { frame }] of observations.entries()) {
        const set = (output: number, residual: number, slope: number): void => {
          slopes[(output * RESIDUALS + residual) * count + sample] = OUTPUT_GAIN * slope;
        };
        const { restitution, friction, grip } = coefficientsAt(outputs, sample);
        const push = (1 + restitution) * frame.closing;
        set(0, 0, frame.closing * perSpeed);
        set(3, 2, (frame.overlap / 2) * perLength);
        if (friction * Math.abs(push) < grip * frame.stopping) {
          set(0, 1, friction * Math.sign(push) * frame.closing * perSpeed);
          set(1, 1, Math.abs(push) * perSpeed);
        } else set(2, 1, frame.stopping * perSpeed);
      }
      return slopes;
    },
  };
}

export function contactLaw(design: ContactDesign, weights: Float64Array): CollisionLaw {
  const network = contactNetwork(design);
  return (meeting) => {
    const frame = frameOf(meeting, design);
    const outputs = network.run(weights, inputsOf(design, [frame]));
    const coefficients = bounded(outputs.map((output) => OUTPUT_GAIN * output));
    return applyResponse(meeting, frame, respond(frame, coefficients), design);
  };
}
