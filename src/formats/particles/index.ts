import { badInput } from '../../core/errors.ts';
import type { ParticleFile } from '../../core/particle-file.ts';
import { decodeTable } from '../text.ts';
import { readCsv } from './csv.ts';
import { unifySpecies } from './species.ts';
import { isXyz, readXyz } from './xyz.ts';

/**
 * Reads one frame of an XYZ or CSV file, whichever its content is. `frame` counts from 0, or back from the end if
 * negative. Errors and warnings name the line.
 */
export function readParticles(
  bytes: Uint8Array,
  frame = 0,
  warn: (message: string) => void = () => {},
): ParticleFile & { format: 'xyz' | 'csv' } {
  const text = decodeTable(bytes, 'save it as CSV or extended XYZ');
  if (!/\S/.test(text)) throw badInput('is empty. Give extended XYZ, or CSV with the columns x, y and z.');
  if (/^\s*ITEM: /.test(text))
    throw badInput('is a LAMMPS dump. Write it with "dump extxyz", or convert it to extended XYZ with ASE or OVITO.');
  const format = isXyz(text) ? 'xyz' : 'csv';
  const file = (format === 'xyz' ? readXyz : readCsv)(text, frame, warn);
  return { format, ...file, ...(file.species && { species: unifySpecies(file.species, warn) }) };
}
