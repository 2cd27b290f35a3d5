// What can be set for one bone: its place in the body, its link, and its joint.
import { Trash2, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { DEGREE } from '../../core/trigonometry.ts';
import { capital } from '../../formats/words.ts';
import type { Hinge } from '../../worlds/creature/body/body.ts';
import { Button } from '../ui/button.tsx';
import {
  boneOf,
  branchOf,
  type Chain,
  canJoin,
  chainsOf,
  entryOf,
  hingeOf,
  type Limits,
  limbFrom,
  type Measure,
  type Move,
  twinOf,
  withLimits,
  withMeasure,
  withMoves,
  withParent,
} from './body-edits.ts';
import { MeasureRow, NumberBox, Row } from './fields.tsx';
import type { Fitting } from './fitting.ts';
import { type Examined, linkAt, nameOf, type PlainBone } from './physique.ts';
import { HINGE_COLORS } from './x-ray.ts';

interface BoneProps {
  fitting: Fitting;
  examined: Examined;
  bone: PlainBone;
}

const isLimb = (chain: Chain | undefined): chain is Chain => chain?.field === 'legs' || chain?.field === 'arms';

function Place({ fitting, examined, bone }: BoneProps): JSX.Element {
  const { physique } = examined;
  const chains = chainsOf(examined);
  const sides = fitting.sidesOf(bone);
  const chainOf = (one?: PlainBone): Chain | undefined => one && chains.find(({ bones }) => bones.includes(one.label));
  const bonesOf = (chain?: Chain): PlainBone[] => chain?.bones.flatMap((label) => boneOf(physique, label) ?? []) ?? [];
  const own = chainOf(bone);
  const move = (moves: Move[]): void => fitting.edit(withMoves(examined, moves));

  function setPart(value: string): void {
    const to = chains.find(({ title }) => title === value);
    if (value === 'legs' || value === 'arms')
      move(sides.map((top) => ({ bones: limbFrom(physique, top, value), to: value })));
    else if (!to) move([{ bones: sides }]);
    else {
      const other = isLimb(to) ? chainOf(twinOf(physique, bonesOf(to)[0])) : undefined;
      move([{ bones: [bone], to }, ...(other && sides[1] ? [{ bones: [sides[1]], to: other }] : [])]);
    }
  }

  function setParent(node: number | undefined): void {
    const to = physique.bones.find((other) => other.node === node);
    const twinTo = to && (twinOf(physique, to) ?? to);
    fitting.edit(
      withParent(
        fitting.given,
        sides.map((side, at) => [side, at === 0 ? to : twinTo]),
      ),
    );
  }

  if (bone.parent < 0) return <p class="muted">All the other bones hang from this one, so it has no joint.</p>;
  const below = branchOf(physique, bone);
  const startsLimb = bonesOf(own)[0] === bone && isLimb(own);
  const isAttached = fitting.given.attach?.some((entry) => boneOf(physique, entry.bone) === bone);
  return (
    <>
      <Row name="Part" hint="A bone in a part gets a joint. Any other moves with the bone that it hangs from.">
        <select aria-label="Part" value={own?.title ?? ''} onChange={(event) => setPart(event.currentTarget.value)}>
          <option value="">{linkAt(physique, bone) && !own ? 'Toes' : 'None: it stays rigid'}</option>
          {chains
            .filter((chain) => canJoin(physique, bone, chain))
            .map(({ title }) => (
              <option key={title}>{title}</option>
            ))}
          {below.length > 1 && !(startsLimb && own.field === 'legs') && <option value="legs">Start a leg here</option>}
          {examined.facts.legs.length > 0 && !(startsLimb && own.field === 'arms') && (
            <option value="arms">Start an arm here</option>
          )}
        </select>
        {isLimb(own) && (
          <Button
            icon={Trash2}
            label={`Remove the ${own.field.slice(0, -1)}`}
            onClick={() => move([{ bones: sides.flatMap((side) => bonesOf(chainOf(side))) }])}
          />
        )}
      </Row>
      <Row
        name="Parent"
        hint="The bone that it hangs from in the body. The file is not changed."
        onReset={isAttached && (() => setParent(undefined))}
      >
        <select
          aria-label="Parent"
          value={physique.bones[bone.parent].node}
          onChange={(event) => setParent(Number(event.currentTarget.value))}
        >
          {physique.bones
            .filter((other) => !below.includes(other))
            .map(({ node, label }) => (
              <option key={node} value={node}>
                {nameOf(label)}
              </option>
            ))}
        </select>
      </Row>
    </>
  );
}

function Measures({ fitting, examined: { physique, settings }, bone }: BoneProps): JSX.Element {
  const [own, found] = [entryOf(fitting.given, bone), entryOf(settings, bone)];
  const { metres } = physique.body;
  const sides = fitting.sidesOf(bone).filter((side) => linkAt(physique, side));
  const row = (measure: Measure, unit: string, range: [number, number], hint: string): JSX.Element => {
    const set = (value?: number): void => fitting.edit(withMeasure(fitting.given, sides, measure, value));
    const value = own?.[measure] ?? found?.[measure] ?? range[0];
    const onReset = own?.[measure] !== undefined && (() => set());
    return <MeasureRow name={capital(measure)} {...{ unit, range, hint, value, onReset }} onChange={set} />;
  };
  return (
    <>
      {row('mass', 'kg', [0.05 * metres ** 3, 1000 * metres ** 3], 'Only the ratios of masses affect the motion.')}
      {row('radius', 'm', [0.01 * metres, metres], 'Of the capsule with which it meets the ground.')}
      {found?.strength !== undefined && row('strength', '×', [0.1, 10], "Multiplies the force of its joint's muscles.")}
    </>
  );
}

/** The limb is held at a limit while that is being set. */
function HingeRow({ fitting, examined, bone, hinge }: BoneProps & { hinge: Hinge }): JSX.Element {
  const { physique, settings } = examined;
  const { motion } = hinge;
  const own = entryOf(fitting.given, bone)?.limits?.[motion];
  const limits = own ?? (entryOf(settings, bone)?.limits?.[motion] as Limits);
  const flex = (degrees?: number): void => {
    fitting.flexed.value = degrees === undefined ? undefined : { hinge: hinge.name, angle: degrees * DEGREE };
  };
  const set = (to?: Limits): void =>
    fitting.edit(withLimits(physique, fitting.given, fitting.sidesOf(bone), motion, to));
  const allows = (end: number, degrees: number): boolean => (end === 0 ? degrees < limits[1] : degrees > limits[0]);
  const setEnd = (end: number, degrees: number | undefined): void => {
    set(degrees === undefined ? undefined : (limits.with(end, degrees) as Limits));
    flex(degrees);
  };
  useEffect(() => flex, []);
  const labelOf = (end: number): string => `${['Least', 'Greatest'][end]} ${motion}`;
  const box = (end: number): JSX.Element => (
    <NumberBox
      label={labelOf(end)}
      value={limits[end]}
      allows={(degrees) => allows(end, degrees)}
      onChange={(degrees) => setEnd(end, degrees)}
      onFocus={() => flex(limits[end])}
    />
  );
  const share = (degrees: number): string => `${(degrees + 180) / 3.6}%`;
  return (
    <Row
      name={capital(motion)}
      color={HINGE_COLORS[motion]}
      hint="The least and greatest angle, in degrees from this pose."
      onReset={own && (() => set())}
    >
      <div class="limits" onFocusOut={() => flex()}>
        {box(0)}
        <div class="span" style={{ '--from': share(limits[0]), '--to': share(limits[1]), color: HINGE_COLORS[motion] }}>
          {[0, 1].map((end) => (
            <input
              key={end}
              type="range"
              aria-label={`${labelOf(end)} slider`}
              min={-180}
              max={180}
              value={limits[end]}
              onFocus={() => flex(limits[end])}
              onInput={({ currentTarget }) => {
                if (allows(end, currentTarget.valueAsNumber)) setEnd(end, currentTarget.valueAsNumber);
                else currentTarget.valueAsNumber = limits[end];
              }}
            />
          ))}
        </div>
        {box(1)}
      </div>
    </Row>
  );
}

export function BonePanel(props: BoneProps): JSX.Element {
  const { fitting, examined, bone } = props;
  const { physique } = examined;
  const twin = twinOf(physique, bone);
  const hinges = (['pitch', 'yaw', 'roll', 'shrug'] as const).flatMap(
    (motion) => hingeOf(physique, bone, motion) ?? [],
  );
  return (
    <section class="creature-rows" aria-label="The chosen bone">
      <header>
        <h2>{nameOf(bone.label)}</h2>
        {twin && (
          <label title={`Changes ${nameOf(twin.label)} too`}>
            <input
              type="checkbox"
              checked={fitting.mirrors.value}
              onChange={({ currentTarget }) => {
                fitting.mirrors.value = currentTarget.checked;
              }}
            />
            Both sides
          </label>
        )}
        <Button
          icon={X}
          look="quiet"
          label="Back to the whole body"
          onClick={() => {
            fitting.chosen.value = undefined;
          }}
        />
      </header>
      <Place {...props} />
      {linkAt(physique, bone) && <Measures {...props} />}
      {hinges.length > 0 && <h3>Joint limits, in degrees</h3>}
      {hinges.map((hinge) => (
        <HingeRow key={hinge.motion} {...props} hinge={hinge} />
      ))}
    </section>
  );
}
