export function fitnessText(fitness: number): string {
  const size = Math.abs(fitness);
  return size !== 0 && (size < 0.01 || size >= 1e7) ? fitness.toExponential(2) : fitness.toFixed(3);
}

export const familyName = ({ species, action }: { species: string; action: string }): string => `${species} ${action}`;
