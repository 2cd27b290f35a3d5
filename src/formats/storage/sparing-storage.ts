import type { PendingFile, ScratchFile, Storage } from './storage.ts';

/** The first of `-partial`, `-partial-2`… that gives a name which no file has. */
export async function partialMark(storage: Storage, nameWith: (mark: string) => string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const mark = `-partial${copy > 1 ? `-${copy}` : ''}`;
    if (!(await storage.has(nameWith(mark)))) return mark;
  }
}

/** Once a job is cut short, what it has to show replaces no file: beside `a.energy.csv` it is `a-partial.energy.csv`. */
export class SparingStorage implements Storage {
  cutShort = false;
  private readonly storage: Storage;
  private readonly diverted = new Map<string, string>();

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /** The name under which a file was committed. */
  nameOf = (asked: string): string => this.diverted.get(asked) ?? asked;

  async create(asked: string): Promise<PendingFile> {
    const file = await this.storage.create(asked);
    const nameWith = (mark: string): string =>
      asked.replace(/(\.(impacts|energy|errors|trace|model))?\.\w+$/i, `${mark}$&`);
    return {
      write: (bytes, position) => file.write(bytes, position),
      park: () => file.park(),
      discard: () => file.discard(),
      commit: async (name) => {
        if (name !== undefined || !this.cutShort || !(await this.has(asked))) return file.commit(name);
        this.diverted.set(asked, nameWith(await partialMark(this, nameWith)));
        return file.commit(this.nameOf(asked));
      },
    };
  }

  scratch = (name: string): Promise<ScratchFile> => this.storage.scratch(name);
  has = (name: string): Promise<boolean> => this.storage.has(name);
  remove = (name: string): Promise<boolean> => this.storage.remove(name);
}
