import { badInput, locate } from '../../../../core/errors.ts';
import { addScaled, scale, type Vec3 } from '../../../../core/vector.ts';
import type { Facts } from '../../../../core/world.ts';
import { readRecording } from '../../../../formats/recordings/index.ts';
import type { CollisionSample, Motion } from '../../../../learn/collisions/sample.ts';
import type { TrainingContext } from '../../trainer.ts';
import type { Contact } from './contact.ts';
import { fitRestitution, type Speeds } from './restitution.ts';
import type { TracksSpec } from './schema.ts';
import { type Survey, summarise, survey } from './survey.ts';

interface RecordedSamples {
  /** At least one, and perhaps only one. Spin is not recorded, so it is zero before and after. */
  samples: CollisionSample[];
  dimensions: 2 | 3;
  /** For the model's scores. */
  facts: Facts;
}

function sampleOf({ findings, metres = 1 }: Survey, contact: Contact, speeds: Speeds): CollisionSample {
  const { bodies, corners, normal, distance } = contact;
  const [masses, radii] = [findings.masses, findings.radii].map(({ values }) => bodies.map((body) => values[body]));
  const motion = (velocity: Vec3): Motion => ({ velocity: scale(velocity, metres), spin: [0, 0, 0] });
  // The pair's speed apart is changed, and its momentum is not.
  const motions = (side: 'before' | 'after', change: number): [Motion, Motion] => [
    motion(addScaled(corners[0][side], normal, (-change * masses[1]) / (masses[0] + masses[1]))),
    motion(addScaled(corners[1][side], normal, (change * masses[0]) / (masses[0] + masses[1]))),
  ];
  return {
    offset: scale(normal, distance * metres),
    masses: [masses[0], masses[1]],
    radii: [radii[0] * metres, radii[1] * metres],
    before: motions('before', contact.closing - speeds.closing),
    after: motions('after', speeds.parting - contact.parting),
    shift: [0, 0, 0],
  };
}

async function surveyFile(file: string, spec: TracksSpec, context: TrainingContext): Promise<Survey> {
  const bytes = await context.readFile(file);
  const warn = (message: string): void => context.warn(`${file}: ${message}`);
  try {
    return survey(readRecording(bytes, spec, warn), spec, warn);
  } catch (error) {
    throw locate(error, { file });
  }
}

/** Speeds in metres a second and in pixels a frame cannot go into one law. */
function checkUnits(files: string[], surveys: Survey[]): void {
  const units = surveys.map(({ metres, recording }) => `${metres ? 'm' : 'its own length'} per ${recording.timeUnit}`);
  const odd = units.findIndex((unit) => unit !== units[0]);
  if (odd > 0)
    throw badInput(
      `has speeds in ${units[odd]}, and ${files[0]} in ${units[0]}. Give tracks.unit and tracks.fps, or units in every header.`,
      { file: files[odd] },
    );
}

/** The collisions in a recipe's recordings, in metres and seconds where the units are known. */
export async function recordedSamples(spec: TracksSpec, context: TrainingContext): Promise<RecordedSamples> {
  const files = [spec.file].flat();
  const surveys: Survey[] = [];
  for (const file of files) {
    await context.tick('finding collisions', surveys.length, files.length, 'file');
    surveys.push(await surveyFile(file, spec, context));
  }
  checkUnits(files, surveys);
  const found = surveys.flatMap((from) => from.findings.contacts.map((contact) => ({ from, contact })));
  const restitution = fitRestitution(found.map(({ contact }) => contact));
  const samples = found.flatMap(({ from, contact }, index) =>
    restitution.isClear[index] ? [sampleOf(from, contact, restitution.speeds[index])] : [],
  );
  const facts = summarise(surveys, restitution);
  if (samples.length === 0) {
    const { bounces, tangles, faint } = facts.ignored;
    throw badInput(
      `no clean collision of two bodies was found (bounces off walls: ${bounces}, tangled with other hits: ${tangles}, ` +
        `lost in the noise: ${faint}). Each needs three frames or more of free flight on either side. ` +
        'Run "gambol inspect" on the file to see how it was read.',
      files.length === 1 ? { file: files[0] } : { place: 'tracks.file' },
    );
  }
  if (surveys[0].recording.timeUnit === 'frame')
    context.warn(`${files[0]}: has frame numbers and no times, so speeds are per frame. Give tracks.fps for seconds.`);
  return {
    samples,
    dimensions: surveys.some(({ findings }) => findings.dimensions === 3) ? 3 : 2,
    facts: { ...facts },
  };
}
