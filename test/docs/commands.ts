// Runs the commands of an `sh` block.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { needBrowser } from './browser.ts';
import { supplyFiles } from './fixtures.ts';
import { checkNpm } from './npm.ts';
import { runOnce } from './replay.ts';
import { runScript } from './scripts.ts';
import { startStudio, startWorker, withOwnRedis, withOwnServers } from './servers.ts';
import { need, type Outcome, runInProcess, type Session } from './session.ts';
import { type Command, commandsOf, valuesOf } from './shell.ts';
import { mayMiss, shrinkFlags } from './shrink.ts';

const done = (stdout = ''): Outcome => ({ status: 0, stdout, stderr: '' });

async function eachWord(words: string[], change: (word: string) => Promise<string>): Promise<string[]> {
  const changed: string[] = [];
  for (const word of words) changed.push(await change(word));
  return changed;
}

const present = new Map<string, boolean>();

export function runProgram(program: string, args: string[]): Outcome {
  if (!present.has(program)) present.set(program, !spawnSync(program, ['--version']).error);
  need(program, present.get(program) as boolean);
  // Blender takes the current folder from $PWD.
  return spawnSync(program, args, { encoding: 'utf8', env: { ...process.env, PWD: process.cwd() } });
}

/** Without the last flag, Blender exits with 0 after an exception. */
export const BLENDER_FLAGS = ['--background', '--factory-startup', '--python-exit-code', '1'];

/** A sequence is written as numbered files. */
function writtenSince(path: string, time: number): boolean {
  const [folder, extension] = [dirname(path), extname(path)];
  const name = RegExp(`^${basename(path, extension)}([-_.]?\\d+)?\\${extension}$`);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => name.test(file))
    .map((file) => statSync(join(folder, file)))
    .some(({ size, mtimeMs }) => size > 0 && mtimeMs >= time);
}

/** The id of a recorded generation stands for the user's own, so it becomes the first of the page's records. */
async function withOwnRecord(session: Session, words: string[]): Promise<string[]> {
  if (!words.includes('--from')) return words;
  if (!existsSync('gambol.db')) await runLine(session, 'gambol evolve fox.glb');
  return words.map((word, at) => (words[at - 1] === '--from' ? '1' : word));
}

/** Later blocks need the clips of missed outcomes under their usual names. */
function asIfMet(outcome: Outcome): Outcome {
  const missed = '-missed"';
  for (const path of readdirSync('.').filter((name) => name.endsWith('.glb')))
    writeFileSync(path, readFileSync(path, 'latin1').replaceAll(missed, '"'.padEnd(missed.length)), 'latin1');
  return { ...outcome, excused: true };
}

async function gambol(session: Session, given: string[]): Promise<Outcome> {
  const [command, ...flags] = given;
  if (command === 'studio') return done(await startStudio(session, flags));
  if (command === 'worker')
    return done(await startWorker(session, await eachWord(flags, (word) => withOwnRedis(session, word))));
  const words = await eachWord(await withOwnRecord(session, given), (word) => withOwnServers(session, word));
  if (valuesOf(words, '-o', '--out').some((path) => /\.(png|gif|webm|mp4)$/.test(path))) needBrowser();
  if (words.includes('device=gpu')) need('a WebGPU adapter', !(await import('../gpu/support.ts')).lacksGpu);
  const outcome = await runOnce(words, () =>
    runInProcess(session, session.install.command, [...words, ...shrinkFlags(words)]),
  );
  return outcome.status === 3 && mayMiss(words) ? asIfMet(outcome) : outcome;
}

async function curl(session: Session, given: string[]): Promise<Outcome> {
  const words = await eachWord(given, (word) => withOwnServers(session, word));
  if (!session.servers.studio) throw new Error('Give curl an address that starts with http://.');
  const onlyOurs = ['--noproxy', '*', '--connect-to', `::${new URL(session.servers.studio).host}`];
  return runProgram('curl', ['-q', '--silent', '--show-error', '--fail-with-body', ...onlyOurs, ...words]);
}

async function runWords(session: Session, [program, ...args]: string[]): Promise<Outcome> {
  const assignment = /^(\w+)=(.*)$/s.exec(program);
  if (assignment) {
    session.variables[assignment[1]] = assignment[2];
    return args.length > 0 ? runWords(session, args) : done();
  }
  if (program === 'npx' && args[0] === 'gambol') return runWords(session, args);
  if (program === 'gambol') return gambol(session, args);
  if (program === 'curl') return curl(session, args);
  if (program === 'blender') return runProgram(program, [...BLENDER_FLAGS, ...args]);
  if (program === 'npm') checkNpm(args);
  else if (program === 'mkdir') mkdirSync(args[args.length - 1], { recursive: true });
  else if (program === 'cd') process.chdir(args[0]);
  else if (program === 'node') return done(await runScript(session, readFileSync(args[0], 'utf8'), false));
  else throw new Error(`There is no check for "${program}". Add one to commands.ts, or list the line in not-run.ts.`);
  return done();
}

async function runCommand(session: Session, { words, redirect, comment }: Command): Promise<void> {
  // A file's time may lag the clock by a tick.
  const started = Date.now() - 20;
  const { status, stdout, stderr, excused } = await runWords(session, words);
  session.printed = stdout + stderr;
  const expected = Number(/exits with (\d+)/.exec(comment)?.[1] ?? 0);
  if (status !== expected && !(excused && expected === 0))
    throw new Error(`It exited with ${status}, and not ${expected}:\n${session.printed}`);
  if (redirect) writeFileSync(redirect, stdout);
  const promised = /writes (.*)/.exec(comment)?.[1].match(/[\w/.-]+\.[a-z]\w+/g) ?? [];
  for (const path of [...(status === 2 ? [] : valuesOf(words, '-o', '--out')), ...promised]) {
    if (!writtenSince(path, started)) throw new Error(`It did not write ${path}:\n${session.printed}`);
    if (path.endsWith('.glb')) session.glb = path;
  }
}

export async function runLine(session: Session, line: string): Promise<void> {
  await supplyFiles(line);
  for (const command of commandsOf(line, { ...session.variables, PWD: process.cwd() }))
    await runCommand(session, command);
}
