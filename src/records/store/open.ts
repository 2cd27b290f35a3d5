// Opens a file of records, creating or migrating it. Any other file is left as it is.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { badInput, GambolError } from '../../core/errors.ts';
import { makeFolder } from '../../formats/storage/node-storage.ts';
import { Connection, codeOf } from './connection.ts';
import { APPLICATION_ID, MIGRATIONS } from './migrations.ts';

export interface OpenOptions {
  /** Default: true. */
  create?: boolean;
  signal?: AbortSignal;
  migrations?: readonly string[];
}

const notOurs = (file: string): GambolError =>
  badInput("is not a file of Gambol's records, and was left as it is. Name another file.", { file });

/** 0 for an empty file. */
function versionOf(db: Connection, latest: number): number {
  const [id, version = 0] = ['application_id', 'user_version'].map((name) => db.value(`pragma ${name}`));
  if (id === 0 && version === 0 && db.value('select count(*) from sqlite_schema') === 0) return 0;
  if (id !== APPLICATION_ID) throw notOurs(db.name);
  if (version <= latest) return version;
  throw badInput(
    `holds records of version ${version}, from a later release, and this one reads up to version ${latest}. Upgrade Gambol, or name another file.`,
    { file: db.name },
  );
}

/**
 * Looks without locking or recovering the file, either of which writes beside it. Reading it through `node:fs` would
 * drop the locks that this process holds on it.
 */
function peek(path: string, file: string, latest: number): void {
  const db = new Connection(`${pathToFileURL(path).href}?immutable=1`, file);
  try {
    versionOf(db, latest);
  } catch (error) {
    if (error instanceof GambolError) throw error;
    // Any other fault may be a write in progress, and is left to the look under a lock.
    if (codeOf(error) === 'SQLITE_NOTADB') throw notOurs(file);
  } finally {
    db.close();
  }
}

async function connect(file: string, create: boolean, latest: number): Promise<Connection> {
  // An absolute path is never taken for a URL or for ":memory:".
  const path = resolve(file);
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found && !create) throw badInput(`there are no records at ${path}. Check the path.`, { file });
    if (found?.isDirectory()) throw badInput('is a folder. Name a file.', { file });
    // SQLite takes a file of one byte for an empty one.
    if (found && (!found.isFile() || found.size === 1)) throw notOurs(file);
    if (found?.size) peek(path, file, latest);
    await makeFolder(dirname(path));
    return new Connection(path, file);
  } catch (error) {
    if (error instanceof GambolError) throw error;
    throw badInput('could not be opened. Check that it and its folder may be written, or name another file.', { file });
  }
}

export async function openDatabase(
  file: string,
  { create = true, signal, migrations = MIGRATIONS }: OpenOptions = {},
): Promise<Connection> {
  const latest = migrations.length;
  const db = await connect(file, create, latest);
  const migrate = (): void => {
    for (const migration of migrations.slice(versionOf(db, latest))) db.exec(migration);
    db.exec(`pragma application_id = ${APPLICATION_ID}; pragma user_version = ${latest}`);
  };
  try {
    if ((await db.read(() => versionOf(db, latest), signal)) < latest) await db.write(migrate, signal);
    const settings = ['journal_mode = wal', 'synchronous = full', 'foreign_keys = on', 'cache_size = -65536'];
    await db.patiently(() => db.exec(settings.map((setting) => `pragma ${setting};`).join('')), signal);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
