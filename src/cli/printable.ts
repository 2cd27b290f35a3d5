/** Writes out the control characters that a name from a file may hold, so that a terminal shows them and obeys none. */
export const printable = (text: string): string =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
