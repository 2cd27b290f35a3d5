// All that the user has chosen is in the address, as #/records/VIEW/NAME/VALUE/NAME/VALUE….
import { computed } from '@preact/signals';
import { LAST_GENERATION } from '../../records/types.ts';
import { go, hrefOf, redirect, route } from '../route.ts';

export const VIEWS = { fitness: 'Fitness', species: 'Species', actions: 'Actions', families: 'Families' };
export type View = keyof typeof VIEWS;

export const LONGEST_NAME = 1000;

interface Place {
  view: View;
  /** The families that are plotted. With none, it is all that are offered. */
  families?: number[];
  species?: number;
  action?: number;
  search?: string;
  /** The page of families that is offered for plotting, from 1. */
  group?: number;
  /** The span of generation numbers. */
  from?: number;
  to?: number;
  sort?: string;
  order?: 'asc' | 'desc';
  /** Of the table, from 1. */
  page?: number;
  /** The id of the one on show. */
  generation?: number;
}

function read([, view, ...steps]: string[]): Place {
  const given = new Map(steps.flatMap((name, at) => (at % 2 === 0 ? [[name, steps[at + 1] ?? '']] : [])));
  const whole = (text = ''): number | undefined => (/^\d{1,13}$/.test(text) ? Number(text) : undefined);
  const positive = (name: string): number | undefined => whole(given.get(name)) || undefined;
  const [from, to] = ['from', 'to'].map((name) => whole(given.get(name)));
  return {
    view: Object.hasOwn(VIEWS, view) ? (view as View) : 'fitness',
    families: (given.get('families') ?? '').split('-').flatMap((text) => whole(text) || []),
    species: positive('species'),
    action: positive('action'),
    search: given.get('search')?.replaceAll('\0', '').slice(0, LONGEST_NAME).toWellFormed(),
    group: positive('group'),
    from: from && Math.min(from, LAST_GENERATION),
    to: to && Math.min(to, LAST_GENERATION),
    sort: given.get('sort'),
    order: (['asc', 'desc'] as const).find((order) => order === given.get('order')),
    page: positive('page'),
    generation: positive('generation'),
  };
}

function stepsOf({ view, ...choices }: Place): string[] {
  const pairs = Object.entries(choices).map(([name, value]) => [name, [value ?? []].flat().join('-').toWellFormed()]);
  return ['records', view, ...pairs.filter(([, text]) => text !== '').flat()];
}

export const place = computed(() => read(route.value));

export const linkTo = (there: Place): string => hrefOf(...stepsOf(there));

export function visit(there: Place): void {
  go(...stepsOf(there));
}

export function change(changes: Partial<Place>): void {
  visit({ ...place.peek(), ...changes });
}

/** A change that Back does not stop at, such as a letter of a search. */
export function amend(changes: Partial<Place>): void {
  redirect(...stepsOf({ ...place.peek(), ...changes }));
}
