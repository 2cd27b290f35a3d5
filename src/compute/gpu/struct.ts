// Structs that TypeScript and WGSL share, laid out as WGSL lays out a uniform.

const TYPES = {
  i32: { words: 1, align: 1, View: Int32Array },
  u32: { words: 1, align: 1, View: Uint32Array },
  f32: { words: 1, align: 1, View: Float32Array },
  vec3i: { words: 3, align: 4, View: Int32Array },
  vec3f: { words: 3, align: 4, View: Float32Array },
  'array<vec4f, 5>': { words: 20, align: 4, View: Float32Array },
} as const;

type Members = Record<string, keyof typeof TYPES>;

type Values<M extends Members> = {
  [Name in keyof M]: M[Name] extends 'i32' | 'u32' | 'f32' ? number : readonly number[];
};

export class Struct<M extends Members> {
  readonly bytes: number;
  /** Its declaration. */
  readonly wgsl: string;
  private readonly members: { name: string; type: (typeof TYPES)[keyof typeof TYPES]; word: number }[] = [];

  constructor(name: string, members: M) {
    let end = 0;
    for (const [member, typeName] of Object.entries(members)) {
      const type = TYPES[typeName];
      const word = type.align * Math.ceil(end / type.align);
      this.members.push({ name: member, type, word });
      end = word + type.words;
    }
    this.bytes = 16 * Math.ceil(end / 4);
    this.wgsl = `struct ${name} { ${Object.entries(members).map(([member, type]) => `${member}: ${type}`)} }`;
  }

  /** Several make an array, which is right only for a struct that holds a vector. A missing member is zero. */
  pack(...items: Partial<Values<M>>[]): ArrayBuffer {
    const buffer = new ArrayBuffer(this.bytes * items.length);
    items.forEach((values, index) => {
      for (const { name, type, word } of this.members) {
        const value: number | readonly number[] = values[name] ?? 0;
        new type.View(buffer, index * this.bytes + 4 * word, type.words).set(
          typeof value === 'number' ? [value] : value,
        );
      }
    });
    return buffer;
  }

  unpack(buffer: ArrayBuffer): Values<M> {
    const entries = this.members.map(({ name, type, word }) => {
      const view = new type.View(buffer, 4 * word, type.words);
      return [name, type.words === 1 ? view[0] : [...view]];
    });
    return Object.fromEntries(entries);
  }
}
