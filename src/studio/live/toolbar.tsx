import { batch } from '@preact/signals';
import { CircleDot, Columns2, Focus, Hand, Rotate3d, RotateCcw, Tornado } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Quantity } from '../../core/probe.ts';
import { capital } from '../../formats/words.ts';
import { Button, Segments } from '../ui/button.tsx';
import { useKeys } from '../ui/hooks.ts';
import { chooseDevice, gpuOffer } from './device.ts';
import { QUANTITIES } from './scale.ts';
import type { Session } from './session.ts';

const TOOLS = [
  { value: 'orbit', text: 'Orbit', icon: Rotate3d, hint: 'Turn the view (O)' },
  { value: 'stir', text: 'Stir', icon: Tornado, hint: 'Stir (S)' },
  { value: 'drag', text: 'Drag', icon: Hand, hint: 'Take hold and pull (D)' },
  { value: 'push', text: 'Push', icon: CircleDot, hint: 'Push a ball through it (P)' },
] as const;

const DEVICES = [
  { value: 'gpu', text: 'GPU', hint: 'Simulate and draw on the GPU' },
  { value: 'cpu', text: 'CPU', hint: 'Simulate on the CPU, which Stir, the overlays and Compare need' },
] as const;

const QUALITIES = [
  { value: 'draft', text: 'Draft', hint: 'Live, with less detail if the scene is heavy' },
  { value: 'full', text: 'Full', hint: 'Live, with all the scene’s detail' },
  { value: 'baked', text: 'Baked', hint: 'The take, as it is exported' },
] as const;

function LiveTools({ session }: { session: Session }): JSX.Element {
  const { tool, overlay, isComparing } = session.choices;
  const facts = session.show.value?.facts;
  const tools = TOOLS.filter(({ value }) => value === 'orbit' || facts?.tools.includes(value));
  const overlays = QUANTITIES.filter((quantity) => facts?.legends[quantity] || quantity === overlay.value);
  const choose = (value: typeof tool.value): void => {
    session.gesture.release();
    tool.value = value;
  };
  const compare = (): void => {
    isComparing.value = !isComparing.value;
  };
  // From a key, the arrows must then reach the picture.
  const takeUp = (value: typeof tool.value) => (): void => {
    choose(value);
    document.querySelector<HTMLElement>('.live-pane canvas')?.focus();
  };
  useKeys({
    ...Object.fromEntries(tools.map(({ value }) => [value[0], takeUp(value)])),
    r: () => session.restart(),
    f: () => session.viewpoint.home(),
    c: compare,
    v: () => {
      overlay.value = overlays[overlays.indexOf(overlay.value as Quantity) + 1];
    },
  });
  return (
    <>
      <Segments label="Tool" options={tools} value={tool.value} onChange={choose} />
      <select
        aria-label="Overlay"
        title="Overlay (V)"
        value={overlay.value ?? ''}
        onChange={({ currentTarget }) => {
          overlay.value = (currentTarget.value as Quantity) || undefined;
        }}
      >
        <option value="">No overlay</option>
        {overlays.map((quantity) => (
          <option key={quantity} value={quantity}>
            {capital(quantity)}
          </option>
        ))}
      </select>
      {session.rivals.value.length > 0 && (
        <Button
          icon={Columns2}
          label="Exact and learned, side by side (C)"
          pressed={isComparing.value}
          onClick={compare}
        >
          Compare
        </Button>
      )}
    </>
  );
}

export function Toolbar({ session }: { session: Session }): JSX.Element {
  const { quality } = session.choices;
  const hasChoice = session.device.value === 'gpu' || (session.show.value?.facts.device && gpuOffer.value !== 'none');
  return (
    <div class="live-toolbar">
      {quality.value === 'baked' ? (
        <span class="muted">The take, as it is exported</span>
      ) : (
        <LiveTools session={session} />
      )}
      <div class="live-end">
        {quality.value !== 'baked' && (
          <>
            {hasChoice && (
              <Segments
                label="Device"
                options={[...DEVICES]}
                value={session.device.value ?? 'cpu'}
                onChange={(device) => batch(() => chooseDevice(session.choices, device))}
              />
            )}
            <Button icon={Focus} look="quiet" label="Frame the scene (F)" onClick={() => session.viewpoint.home()} />
            <Button icon={RotateCcw} look="quiet" label="Restart (R)" onClick={() => session.restart()} />
          </>
        )}
        <Segments
          label="Quality"
          options={[...QUALITIES]}
          value={quality.value}
          onChange={(value) => {
            quality.value = value;
          }}
        />
      </div>
    </div>
  );
}
