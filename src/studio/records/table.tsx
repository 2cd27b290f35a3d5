// A table that the server sorts and pages.
import { ArrowDown, ArrowUp, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { inFull } from '../../formats/words.ts';
import type { Page } from '../../records/types.ts';
import { Button } from '../ui/button.tsx';
import type { Answer } from './following.ts';
import { amend, change, place } from './place.ts';

export interface Column<Item, Sort extends string> {
  title: string;
  sort?: Sort;
  /** A `number` is set to the right, and is first sorted from the largest. `tools` has no heading to be seen. */
  kind?: 'number' | 'tools';
  /** Left out on a narrow screen. */
  minor?: boolean;
  cell(item: Item): ComponentChildren;
}

interface Paging<Sort extends string> {
  sort: Sort;
  order: 'asc' | 'desc';
  limit: number;
  offset: number;
}

const firstOrder = (kind?: string): 'asc' | 'desc' => (kind === 'number' ? 'desc' : 'asc');

/** The page that the address asks for. */
export function pagingOf<Item, Sort extends string>(
  columns: Column<Item, Sort>[],
  usual: NoInfer<Sort>,
  limit: number,
): Paging<Sort> {
  const { sort, order, page = 1 } = place.value;
  const sorted = (by?: string) => columns.find((column) => by !== undefined && column.sort === by);
  const column = sorted(sort) ?? sorted(usual);
  return { sort: column?.sort ?? usual, order: order ?? firstOrder(column?.kind), limit, offset: (page - 1) * limit };
}

interface PagerProps {
  noun: string;
  /** Which part of the address it turns. */
  field: 'page' | 'group';
  limit: number;
  total: number;
}

export function Pager({ noun, field, limit, total }: PagerProps): JSX.Element | null {
  const page = place.value[field] ?? 1;
  const last = Math.max(1, Math.ceil(total / limit));
  const choice = (to: number) => ({ [field]: to > 1 ? to : undefined });
  // The total may still be that of the last question, so only a new one can move the page.
  useEffect(() => {
    if (page > last) amend(choice(last));
  }, [last]);
  if (last === 1 && page === 1) return null;
  const turn = (label: string, icon: typeof ChevronLeft, to: number): JSX.Element => (
    <Button
      icon={icon}
      look="quiet"
      label={`${label} ${noun}`}
      disabled={to === page || to < 1 || to > last}
      onClick={() => change(choice(to))}
    />
  );
  const [first, end] = [(page - 1) * limit + 1, page * limit].map((row) => inFull(Math.min(row, total)));
  return (
    <div class="pager">
      {turn('First', ChevronFirst, 1)}
      {turn('Previous', ChevronLeft, page - 1)}
      <span class="muted">{`${first}–${end} of ${inFull(total)}`}</span>
      {turn('Next', ChevronRight, page + 1)}
      {turn('Last', ChevronLast, last)}
    </div>
  );
}

export const Failure = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <p class="notice error" role="alert">
    {children}
  </p>
);

const classOf = ({ kind, minor }: { kind?: string; minor?: boolean }): string =>
  [kind ?? 'words', minor && 'minor'].filter(Boolean).join(' ');

function revealIfCut({ currentTarget: cell }: { currentTarget: HTMLElement }): void {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.textContent : '';
}

function Heading<Item>({ column, paging }: { column: Column<Item, string>; paging: Paging<string> }): JSX.Element {
  const { title, sort, kind } = column;
  const isSorted = sort === paging.sort;
  const rises = paging.order === 'asc';
  const order = isSorted ? (rises ? 'desc' : 'asc') : firstOrder(kind);
  const Arrow = rises ? ArrowUp : ArrowDown;
  return (
    <th
      scope="col"
      class={classOf(column)}
      aria-label={kind === 'tools' ? title : undefined}
      aria-sort={isSorted ? (rises ? 'ascending' : 'descending') : undefined}
    >
      {sort ? (
        <button type="button" onClick={() => change({ sort, order, page: undefined })}>
          {title}
          {isSorted && <Arrow size={13} aria-hidden />}
        </button>
      ) : (
        kind !== 'tools' && title
      )}
    </th>
  );
}

interface TableProps<Item, Sort extends string> {
  noun: string;
  columns: Column<Item, Sort>[];
  paging: Paging<Sort>;
  answer: Answer<Page<Item>>;
  chosenId?: number;
  /** What to say if it has no rows. */
  children: ComponentChildren;
}

export function Table<Item extends { id: number }, Sort extends string>(props: TableProps<Item, Sort>): JSX.Element {
  const { noun, columns, paging, answer, chosenId, children } = props;
  if (answer.error) return <Failure>{answer.error}</Failure>;
  if (!answer.value) return <p class="empty">Loading…</p>;
  const { items, total } = answer.value;
  if (total === 0) return <p class="empty">{children}</p>;
  return (
    <div>
      <table aria-label={noun}>
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading key={column.title} column={column} paging={paging} />
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={item.id} aria-current={item.id === chosenId || undefined}>
              {columns.map((column) => (
                <td key={column.title} class={classOf(column)} onPointerEnter={revealIfCut}>
                  {column.cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Pager noun={noun} field="page" limit={paging.limit} total={total} />
    </div>
  );
}
