// A flag is named after its option in the library, and reaches it unchanged. A repeatable one fills a list.
import { Option } from 'commander';
import { collect, parsePictureSize, parseSeconds, parseSize, wholeNumberFrom } from './values.ts';

interface FlagSettings {
  parse?(text: string, earlier: never): unknown;
  /** The list that a repeatable flag fills. */
  into?: string;
  /** What leaving it out means. The library applies it, so this is only for the help. */
  usual?: string;
  /** Also only for the help: the library checks the value, and suggests the nearest. */
  choices?: readonly string[];
}

export class Flag extends Option {
  readonly settings: FlagSettings;

  constructor(flags: string, meaning: string, settings: FlagSettings = {}) {
    const { into, parse = into ? collect : undefined, usual, choices } = settings;
    const notes = [into && 'repeatable', usual && `default: ${usual}`].filter(Boolean).join('; ');
    const text = choices ? `${meaning}: ${choices.join(', ')}` : meaning;
    super(flags, notes ? `${text} (${notes})` : text);
    this.settings = settings;
    if (parse) this.argParser(parse as (text: string, earlier: unknown) => unknown);
  }

  override attributeName(): string {
    return this.settings.into ?? super.attributeName();
  }
}

export const outputFlag = (formats: string, usual?: string): Flag =>
  new Flag('-o, --output <file>', `a file to write: ${formats}`, { into: 'outputs', usual });

export const outputFlags = (formats: string, usual: string): Flag[] => [
  outputFlag(formats, usual),
  new Flag('--no-output', 'write no output, and only report'),
];

export const jsonFlag = (what = 'the report'): Flag => new Flag('--json', `print ${what} as one JSON object`);

export const threadsFlag = (): Flag =>
  new Flag('--threads <n>', 'most threads to use', { parse: wholeNumberFrom(1), usual: 'all cores' });

/** Those of every command that reads a scene, or whatever else `subject` is. */
export const inputFlags = (subject: string): Flag[] => [
  new Flag('--set <a.b=value>', `override a field of the ${subject}, with JSON or else a string`, {
    into: 'overrides',
  }),
  new Flag('--seed <n>', 'seed of every random choice', { parse: wholeNumberFrom(0), usual: `the ${subject}'s` }),
  threadsFlag(),
  jsonFlag(),
];

export const maxSizeFlag = (): Flag =>
  new Flag('--max-size <size>', 'size budget of a GLB, such as 15MB, or "none"', {
    parse: parseSize,
    usual: 'what suits the take',
  });

export const pictureSizeFlag = (): Flag =>
  new Flag('--picture-size <WxH>', 'size of pictures and video in pixels', {
    parse: parsePictureSize,
    usual: '960x540',
  });

export const checkpointFlags = (work: string): Flag[] => [
  new Flag('--checkpoint <file>', `where to save the ${work} as it goes`, {
    usual: 'beside the first output, until it succeeds',
  }),
  new Flag('--resume', 'go on from the checkpoint'),
];

export const queueFlags = (): Flag[] => [
  new Flag('--queue <url>', 'leave the evaluations to each "gambol worker" of this Redis server: redis://HOST:PORT'),
  new Flag('--queue-wait <seconds>', 'how long to wait for a worker, or for Redis to return', {
    parse: parseSeconds,
    usual: '30',
  }),
];
