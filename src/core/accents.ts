// "é" is one character as most people type it, and two in the names that macOS gives to files. Both are the same name.

export const composed = (name: string): string => name.normalize('NFC');

export const sameName = (a: string | undefined, b: string): boolean => a !== undefined && composed(a) === composed(b);
