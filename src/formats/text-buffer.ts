const [MINUS, POINT, ZERO] = ['-', '.', '0'].map((character) => character.charCodeAt(0));
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];
const CHUNK_BYTES = 1 << 20;
const LONGEST_LINE = 1024;

/**
 * Prints lines of ASCII straight into bytes, which is several times faster than joining and encoding strings.
 * After each line, `take` the bytes if it is `full`.
 */
export class TextBuffer {
  private readonly bytes = new Uint8Array(CHUNK_BYTES + LONGEST_LINE);
  private length = 0;

  get full(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  /** Empties the buffer. The bytes are good until the next print. */
  take(): Uint8Array {
    const bytes = this.bytes.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }

  text(ascii: string): this {
    for (let i = 0; i < ascii.length; i++) this.bytes[this.length++] = ascii.charCodeAt(i);
    return this;
  }

  /** An integer in [0, 2³²). */
  integer(value: number): this {
    let width = 1;
    while (value >= POWERS_OF_TEN[width]) width++;
    return this.digits(value, width);
  }

  /** The shortest text that reads back as this 64-bit float. */
  double(value: number): this {
    return this.text(String(value));
  }

  /** Up to nine significant digits, which read back as the same 32-bit float. */
  float(value: number): this {
    const size = Math.abs(value);
    if (size === 0) return this.text('0');
    if (!(size >= 1e-8 && size < 1e8)) return this.text(value.toPrecision(9));
    if (value < 0) this.bytes[this.length++] = MINUS;

    let decimals = 8;
    while (size * POWERS_OF_TEN[decimals] >= 1e9) decimals--;
    while (size * POWERS_OF_TEN[decimals] < 1e8) decimals++;
    const scaled = Math.round(size * POWERS_OF_TEN[decimals]);
    const whole = Math.floor(scaled / POWERS_OF_TEN[decimals]);
    const fraction = scaled - whole * POWERS_OF_TEN[decimals];
    this.integer(whole);
    if (fraction === 0) return this;
    this.bytes[this.length++] = POINT;
    this.digits(fraction, decimals);
    while (this.bytes[this.length - 1] === ZERO) this.length--;
    return this;
  }

  /** Exactly `width` digits, with zeros in front. */
  private digits(value: number, width: number): this {
    const { bytes, length } = this;
    let rest = value >>> 0;
    for (let at = length + width - 1; at >= length; at--) {
      const tens = (rest / 10) >>> 0;
      bytes[at] = ZERO + rest - 10 * tens;
      rest = tens;
    }
    this.length += width;
    return this;
  }
}
