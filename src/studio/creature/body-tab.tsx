import { RotateCw } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Vec3 } from '../../core/vector.ts';
import { counted } from '../../formats/words.ts';
import { Button, Segments } from '../ui/button.tsx';
import { BoneList } from './bone-list.tsx';
import { BonePanel } from './bone-panel.tsx';
import { isPositive, NumberBox, Row } from './fields.tsx';
import type { Fitting } from './fitting.ts';
import type { Examined } from './physique.ts';
import { short } from './words.ts';

function WholeBody({ fitting, examined: { facts } }: { fitting: Fitting; examined: Examined }): JSX.Element {
  const { given } = fitting;
  const [x, , z] = facts.forward;
  const face = (forward?: Vec3): void => fitting.edit({ forward: forward?.map((part) => part + 0) as Vec3 });
  const setHeight = (height?: number): void =>
    fitting.edit({ metersPerUnit: height && short((facts.metersPerUnit * height) / facts.height, 6) });
  const limbs = Object.entries({ leg: facts.legs, arm: facts.arms })
    .filter(([, list]) => list.length > 0)
    .map(([noun, list]) => counted(list.length, noun));
  return (
    <section class="creature-rows" aria-label="The whole body">
      <header>
        <h2>Whole body</h2>
        <span class="muted">
          {[limbs.join(', ') || 'No legs', counted(facts.hinges, 'hinge'), `${short(facts.mass)} kg`].join(' · ')}
        </span>
      </header>
      <Row
        name="Height"
        hint="Larger bodies move more slowly."
        onReset={given.metersPerUnit !== undefined && (() => setHeight())}
      >
        <NumberBox label="Height" value={short(facts.height)} allows={isPositive} onChange={setHeight} />
        <span class="unit">m</span>
      </Row>
      <Row name="Facing" hint="It should face the arrow on the floor." onReset={given.forward && (() => face())}>
        <Button icon={RotateCw} onClick={() => face([-x, 0, -z])}>
          Half turn
        </Button>
        <Button onClick={() => face([z, 0, -x])}>Quarter turn</Button>
      </Row>
      {facts.legs.length === 0 && (
        <Row name="Motion" onReset={given.legless && (() => fitting.edit({ legless: undefined }))}>
          <Segments<'slither' | 'inch'>
            label="Motion"
            options={[
              { value: 'slither', text: 'Slither' },
              { value: 'inch', text: 'Inch' },
            ]}
            value={facts.build as 'slither' | 'inch'}
            onChange={(legless) => fitting.edit({ legless })}
          />
        </Row>
      )}
      <p class="muted">Choose a bone, here or in the viewport, to adjust its joint, its mass or its limb.</p>
    </section>
  );
}

export function BodyTab({ fitting }: { fitting: Fitting }): JSX.Element {
  const examined = fitting.shown.value;
  const { bone } = fitting;
  if (!examined) return <p class="muted">{fitting.busy.value ? 'Making the body…' : 'There is no body yet.'}</p>;
  return (
    <>
      <BoneList fitting={fitting} examined={examined} />
      {bone ? (
        <BonePanel key={bone.node} fitting={fitting} examined={examined} bone={bone} />
      ) : (
        <WholeBody fitting={fitting} examined={examined} />
      )}
      {examined.warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
    </>
  );
}
