// The commands and their flags. Each command's code is imported when it runs, so that --help stays quick.
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import {
  checkpointFlags,
  Flag,
  inputFlags,
  jsonFlag,
  maxSizeFlag,
  outputFlag,
  outputFlags,
  pictureSizeFlag,
  queueFlags,
  threadsFlag,
} from './flags.ts';
import { collectList, parsePort, parseSeconds, parseSpeed, parseTurnRate, wholeNumberFrom } from './values.ts';

const PICTURES = '.png (a sheet of frames), .gif .webm .mp4 (video)';

const GREETING = `
Start with:
  gambol bake dam-break
  gambol evolve dog
  gambol direct dice

Exit status: 0 done, 1 failed, 2 bad input, 3 goal not met, 130 interrupted.`;

function command(name: string, description: string, example: string, flags: Flag[]): Command {
  const made = new Command(name)
    .description(description)
    .addHelpText('after', `\nExample:\n  gambol ${name} ${example}`);
  for (const flag of flags) made.addOption(flag);
  return made;
}

const bake = (): Command =>
  command('bake', 'simulate a scene, and write the take', 'dam-break --set resolution=32 -o dam.glb -o dam.png', [
    ...outputFlags(
      `.glb, .ply .obj (a file a frame), .csv .xyz (tracks), ${PICTURES}, .impacts.csv, .svg .energy.csv (the energy), ` +
        ".errors.svg .errors.csv (a collision model's errors)",
      'a GLB named after the scene',
    ),
    ...inputFlags('scene'),
    maxSizeFlag(),
    pictureSizeFlag(),
    ...checkpointFlags('bake'),
  ])
    .argument('<scene>', 'a scene file, or a name from "gambol examples"')
    .action(async (scene, flags) => (await import('./bake.ts')).runBake(scene, flags));

const direct = (): Command =>
  command(
    'direct',
    "search for a plausible take that meets a scene's goals",
    'dice --takes 3 -o rolls.glb -o rolls.json',
    [
      ...outputFlags(
        `.glb, .json (the solved scene), .csv (tracks), .impacts.csv, ${PICTURES}, .svg .trace.csv (the search)`,
        'a GLB named after the scene',
      ),
      new Flag('--takes <n>', 'give the n most plausible takes that really differ', {
        parse: wholeNumberFrom(1),
        usual: 'the first that is found',
      }),
      new Flag('--each', 'give a take for every outcome (each face, region or pocket), as named clips'),
      new Flag('--simulations <n>', 'budget in simulations, for each outcome', {
        parse: wholeNumberFrom(1),
        usual: "the scene's",
      }),
      new Flag('--seconds <seconds>', 'budget in time, for the whole search', {
        parse: parseSeconds,
        usual: "the scene's",
      }),
      ...inputFlags('scene'),
      maxSizeFlag(),
      pictureSizeFlag(),
      ...queueFlags(),
    ],
  )
    .argument('<scene>', 'a table or rigid scene, a table layout, or a name from "gambol examples"')
    .action(async (scene, flags) => (await import('./direct.ts')).runDirect(scene, flags));

const evolve = (): Command =>
  command(
    'evolve',
    'learn gaits for a rigged character, and add them to its file as clips',
    'dog --action walk,run -o dog-gaits.glb',
    [
      ...outputFlags(
        `.glb, .json (the scene with its genomes), .svg .csv (the fitness), ${PICTURES}`,
        'a GLB named after the character',
      ),
      new Flag('--action <names>', 'what to learn, with commas between', {
        into: 'actions',
        parse: collectList,
        choices: ['walk', 'run', 'gallop', 'crawl', 'leap', 'sit', 'idle'],
        usual: "the scene's, or walk",
      }),
      new Flag('--speed <m/s>', 'target speed', { parse: parseSpeed, usual: "what suits the body's size" }),
      new Flag('--turn-rate <deg/s>', 'turn to the left, or to the right if negative', { parse: parseTurnRate }),
      new Flag('--controller <name>', 'what sets the muscles', {
        choices: ['plan', 'sines', 'mirrored-sines'],
        usual: "the scene's, or plan",
      }),
      new Flag('--optimizer <name>', 'how to search', { choices: ['cma', 'genetic'], usual: "the scene's, or cma" }),
      new Flag('--generations <n>', "most generations for each action; 0 only exports the scene's genomes", {
        parse: wholeNumberFrom(0),
      }),
      new Flag('--fitness <file>', 'a JSON file of weights, which replace the default fitness'),
      ...inputFlags('scene'),
      pictureSizeFlag(),
      ...checkpointFlags('search'),
      new Flag('--db <file>', 'the records that each generation goes into', {
        usual: 'gambol.db, or none with --no-output',
      }),
      new Flag('--record <url>', 'record into the studio at this address instead'),
      new Flag('--no-record', 'record nothing'),
      new Flag('--from <id>', 'in place of a character, start from the recorded generation with this id', {
        parse: wholeNumberFrom(1),
      }),
      ...queueFlags(),
    ],
  )
    .argument('[character]', 'a rigged GLB or glTF file, a creature scene, or one of dog, snake, inchworm and man')
    .action(async (character, flags) => (await import('./evolve.ts')).runEvolve(character, flags));

const train = (): Command =>
  command(
    'train',
    'fit a collision model, a pressure network or a multigrid tuner',
    'collision-model -o discs.model.json -o loss.svg',
    [
      ...outputFlags('.json (the model), .onnx, .svg .csv (the losses)', 'NAME.model.json'),
      ...inputFlags('recipe'),
      ...checkpointFlags('training'),
      ...queueFlags(),
    ],
  )
    .argument('<recipe>', 'a recipe file, a CSV file of recorded tracks, or a name from "gambol examples"')
    .action(async (recipe, flags) => (await import('./train.ts')).runTrain(recipe, flags));

const study = (): Command =>
  command('study', 'rerun a published experiment', 'integrators -o integrators.csv', [
    ...outputFlags(`.svg (its plot), .csv (its table), and for collisions and pressure .glb, ${PICTURES}`, 'NAME.svg'),
    ...inputFlags('study'),
    pictureSizeFlag(),
  ])
    .argument('<name>', 'collisions, integrators, mcmc or pressure')
    .action(async (name, flags) => (await import('./study.ts')).runStudy(name, flags));

const inspect = (): Command =>
  command('inspect', 'say what was understood from a file, without simulating', 'dog -o dog.json', [
    outputFlag('for a character, .json (its creature scene), .png (its body)'),
    ...inputFlags('scene'),
    pictureSizeFlag(),
  ])
    .argument(
      '<file>',
      'a scene, a recipe, a trained model, a GLB, glTF or OBJ mesh, an XYZ or CSV file of particles, or a name from "gambol examples"',
    )
    .action(async (file, flags) => (await import('./inspect.ts')).runInspect(file, flags));

const studio = (): Command =>
  command('studio', 'serve the web app and the records', '--port 8080 --db gaits.db', [
    new Flag('--port <n>', 'port to listen on; 0 picks a free one', { parse: parsePort, usual: '4747' }),
    new Flag('--db <file>', 'the records', { usual: 'gambol.db' }),
    new Flag('--host <address>', 'address to listen on; any but loopback needs a token', { usual: '127.0.0.1' }),
    new Flag('--token <secret>', 'what every request must give', { usual: '$GAMBOL_TOKEN' }),
    new Flag('--no-open', 'do not open a browser'),
    jsonFlag('the address'),
  ]).action(async (flags) => (await import('./studio.ts')).runStudio(flags));

const worker = (): Command =>
  command(
    'worker',
    'evaluate for any direct, evolve or train that is given the same --queue',
    '--queue redis://127.0.0.1:6379',
    [
      new Flag('--queue <url>', 'the Redis server: redis://HOST:PORT').makeOptionMandatory(),
      threadsFlag(),
      jsonFlag('what it did, when it stops,'),
    ],
  ).action(async (flags) => (await import('./worker.ts')).runWorker(flags));

const examples = (): Command =>
  command('examples', 'list the built-in examples, or print or save one to start from', 'dam-break -o mine.json', [
    new Flag('-o, --output <file>', 'save the example: .json (with the files that it uses), or .glb (its character)'),
    jsonFlag('the list, or what was saved,'),
  ])
    .argument('[name]', 'the example to print or save')
    .action(async (name, flags) => (await import('./examples.ts')).runExamples(name, flags));

export function createProgram(): Command {
  const program = new Command('gambol')
    .description(manifest.description)
    .version(manifest.version, '-v, --version', 'print the version')
    .helpOption('-h, --help', 'print help')
    .helpCommand('help [command]', 'print the help of a command')
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', GREETING)
    .configureOutput({ outputError: (text, write) => write(text.replace(/(rediss?:\/\/).*@/gi, '$1')) })
    .exitOverride();
  for (const make of [bake, direct, evolve, train, study, inspect, studio, worker, examples])
    program.addCommand(make().copyInheritedSettings(program));
  return program;
}
