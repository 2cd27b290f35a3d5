// The records' page: its views in tabs, beside the generation that is on show.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { counted } from '../../formats/words.ts';
import { hrefOf } from '../route.ts';
import { Tabs } from '../ui/tabs.tsx';
import { Dialog } from './dialog.tsx';
import { FitnessView } from './fitness-view.tsx';
import { arriving, follow, recorded, trouble, useRecords } from './following.ts';
import { GenerationPanel, loadChosen } from './generation-panel.tsx';
import { FamiliesView, NamesView } from './lists.tsx';
import { place, VIEWS, type View, visit } from './place.ts';
import { hasRecords } from './server.ts';
import { familyName } from './words.ts';
import './records.css';
import { inFull } from '../../formats/words.ts';

function Status(): JSX.Element | undefined {
  const [newest, total] = [arriving.value, recorded.value];
  if (newest) return <p class="arriving">{`Recording ${familyName(newest)}, generation ${inFull(newest.number)}`}</p>;
  return total ? <p class="muted">{counted(total, 'generation')}</p> : undefined;
}

function Dashboard(): JSX.Element {
  const { view, generation } = place.value;
  const chosen = useRecords(generation, loadChosen);
  useEffect(follow, []);
  const contents: Record<View, JSX.Element> = {
    fitness: <FitnessView chosen={chosen.value?.generation} />,
    species: <NamesView kind="species" />,
    actions: <NamesView kind="action" />,
    families: <FamiliesView />,
  };
  const views = Object.keys(VIEWS) as View[];
  return (
    <div class={generation ? 'records workbench' : 'records'}>
      <div class="views">
        <div class="page">
          <div class="heading">
            <h1>Records</h1>
            <Status />
          </div>
          {trouble.value && (
            <p class="notice warning" role="alert">
              {trouble.value} This page keeps trying.
            </p>
          )}
          <Tabs
            label="Views of the records"
            tabs={views.map((one) => ({ title: VIEWS[one], content: contents[one] }))}
            chosen={VIEWS[view]}
            onChoose={(title) => visit({ view: views.find((one) => VIEWS[one] === title) ?? view, generation })}
          />
        </div>
      </div>
      {generation && <GenerationPanel answer={chosen} />}
      <Dialog />
    </div>
  );
}

const WithoutServer = (): JSX.Element => (
  <div class="records">
    <div class="empty stack">
      <h1>Records need a server</h1>
      <p>
        This copy of the studio is plain files, and has nowhere to keep them. Run <code>gambol studio</code> on your own
        machine to have every generation of every evolution kept, plotted and ready to play.
      </p>
      <p>
        All else works here, and you can download what you make. <a href={hrefOf()}>Go to the gallery</a>.
      </p>
    </div>
  </div>
);

export const Records = hasRecords ? Dashboard : WithoutServer;
