import { type ReadonlySignal, useSignal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Engine, type ServiceName } from '../engine/engine.ts';

/** An engine that lives as long as the component. */
export function useEngine<Name extends ServiceName>(service: Name): Engine<Name> {
  const engine = useMemo(() => new Engine(service), [service]);
  useEffect(() => () => engine.dispose(), [engine]);
  return engine;
}

const TYPING = 'textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])';
/** The keys that a focused control needs for itself. */
const TAKEN: [selector: string, keys: RegExp][] = [
  ['dialog', /^/],
  [TYPING, /^(?!Mod\+[so]$)/],
  ['select', /^(?!Mod\+)/],
  ['button, a, summary, input', /^( |Enter)$/],
  ['input, [role=tab], [role=menuitem]', /^(Arrow|Home|End)/],
];

/** Shortcuts for the whole page, by `event.key`, with `Mod+` before it for Ctrl or ⌘. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, code, ctrlKey, metaKey, shiftKey, altKey } = event;
      const target = event.target as Element;
      if (event.defaultPrevented || altKey) return;
      // On some keyboards the digits need Shift.
      const plain = /^Digit\d$/.test(code) ? code.slice(-1) : key;
      const name = ctrlKey || metaKey ? `Mod+${shiftKey ? 'Shift+' : ''}${key.toLowerCase()}` : plain;
      if (TAKEN.some(([selector, keys]) => keys.test(name) && target.closest?.(selector))) return;
      const action = latest.current[name] ?? (ctrlKey || metaKey ? undefined : latest.current[key]);
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** An element's width and height, once it has been laid out. */
export function useSize(
  element: RefObject<Element | null>,
): ReadonlySignal<[width: number, height: number] | undefined> {
  const size = useSignal<[number, number] | undefined>(undefined);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      size.value = [contentRect.width, contentRect.height];
    });
    sizes.observe(element.current as Element);
    return () => sizes.disconnect();
  }, []);
  return size;
}
