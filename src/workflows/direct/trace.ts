// The course of a search, as a plot and as a table.
import { textCell } from '../../formats/csv.ts';
import { figure, type Panel } from '../../formats/plot/figure.ts';
import { inFull, toDigits } from '../../formats/words.ts';
import { RULED_OUT } from '../../search/mcmc/draw.ts';
import type { Hunt } from '../../search/mcmc/hunt.ts';

interface NamedHunt {
  name: string;
  hunt: Hunt;
}

/** Of many outcomes, the plot shows those that took longest. */
const MOST_PANELS = 6;

const shown = (miss: number): number => (miss < RULED_OUT ? miss : Number.NaN);

/** From blue for the coldest chain to orange for the hottest. */
function heatColour(share: number): string {
  const [cold, hot] = [
    [0, 114, 178],
    [230, 120, 0],
  ];
  return `rgb(${cold.map((part, index) => Math.round(part + share * (hot[index] - part))).join()})`;
}

function panelOf({ name, hunt: { history, rungs, takes, simulations } }: NamedHunt): Panel {
  const last = rungs.length - 1;
  const chains = rungs.map(({ temperature }, rung): Panel['series'][number] => ({
    name: rung === 0 || rung === last ? `T = ${toDigits(temperature, 2)}` : undefined,
    points: history.points.map((point) => [point.simulations, shown(point.chains[rung])]),
    style: 'faint',
    colour: heatColour(rung / Math.max(last, 1)),
  }));
  const closest = history.points.map((point): [number, number] => [point.simulations, shown(point.closest)]);
  return {
    title: `${name}: ${takes.length > 0 ? 'met' : 'not met'}, ${inFull(simulations)} simulations`,
    xLabel: 'Simulations',
    yLabel: 'Total miss',
    xIncludes: [0],
    yIncludes: [0],
    series: [...chains, { name: 'closest so far', points: closest, colour: '#222' }],
  };
}

export function tracePlot(stem: string, hunts: NamedHunt[]): string {
  const longest = hunts.toSorted((a, b) => b.hunt.simulations - a.hunt.simulations).slice(0, MOST_PANELS);
  const part = longest.length < hunts.length ? `: the longest ${longest.length} of ${hunts.length} outcomes` : '';
  return figure(`Search of ${stem}${part}`, longest.map(panelOf), hunts.length > 1 ? 2 : 1);
}

/** A row for each chain in each kept round. A take that is ruled out has an empty miss. */
export function traceTable(hunts: NamedHunt[]): string {
  const cell = (miss: number): string => (miss < RULED_OUT ? String(miss) : '');
  const rows = hunts.flatMap(({ name, hunt: { history, rungs } }) =>
    history.points.flatMap(({ simulations, closest, chains }) =>
      chains.map(
        (miss, chain) =>
          `${textCell(name)},${simulations},${chain},${rungs[chain].temperature},${cell(miss)},${cell(closest)}\n`,
      ),
    ),
  );
  return `outcome,simulations,chain,temperature,miss,closest\n${rows.join('')}`;
}
