import { composed } from '../../core/accents.ts';
import { quote } from '../text.ts';

/**
 * Each particle's species, spelt as the first of its name is. Names that differ in other small ways stay apart, since
 * "CA" need not be "Ca", and the first such pair is warned of.
 */
export function unifySpecies(species: string[], warn: (message: string) => void): string[] {
  const spellings = new Map<string, string>();
  const byLetters = new Map<string, string>();
  let alike: string[] | undefined;
  for (const name of new Set(species)) {
    const first = spellings.get(composed(name)) ?? name;
    spellings.set(name, first).set(composed(name), first);
    const letters = name.normalize('NFKC').toLowerCase().replace(/\.$/, '');
    const other = byLetters.get(letters) ?? first;
    byLetters.set(letters, other);
    if (other !== first) alike ??= [other, first];
  }
  if (alike) warn(`${alike.map(quote).join(' and ')} are read as two species. If they are one, spell them alike.`);
  return species.map((name) => spellings.get(name) as string);
}
