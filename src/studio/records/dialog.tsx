import { signal, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../ui/button.tsx';
import { messageOf, tell } from '../ui/toasts.tsx';
import { refresh } from './following.ts';
import { Failure } from './table.tsx';

interface Request {
  title: string;
  /** The button's word. */
  verb: string;
  look?: 'primary' | 'danger';
  fields: ComponentChildren;
  /** If it throws, the dialog stays open and says why. */
  submit(field: (name: string) => string): Promise<unknown>;
}

const asked = signal<Request | undefined>(undefined);

export function ask(request: Request): void {
  asked.value = request;
}

function Form({ request }: { request: Request }): JSX.Element {
  const { title, verb, look = 'primary', fields, submit } = request;
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const refusal = useSignal<string | undefined>(undefined);
  const isBusy = useSignal(false);
  const forget = (): void => {
    if (asked.peek() === request) asked.value = undefined;
  };
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.select();
    return forget;
  }, []);

  async function send(form: HTMLFormElement): Promise<void> {
    const data = new FormData(form);
    isBusy.value = true;
    refusal.value = undefined;
    try {
      await submit((name) => String(data.get(name) ?? '').trim());
      dialog.current?.close();
    } catch (error) {
      if (asked.peek() === request) refusal.value = messageOf(error);
      else tell(messageOf(error), 'error');
    }
    isBusy.value = false;
    refresh();
  }

  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={forget}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy.peek()) void send(event.currentTarget);
        }}
      >
        <h2 id={heading}>{title}</h2>
        {fields}
        {refusal.value && <Failure>{refusal.value}</Failure>}
        <div class="row">
          {isBusy.value && <progress aria-label="Working" />}
          <Button onClick={() => dialog.current?.close()}>{isBusy.value ? 'Hide' : 'Cancel'}</Button>
          <button type="submit" class={`button ${look}`}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** Shows what `ask` was last given. */
export const Dialog = (): JSX.Element | undefined => asked.value && <Form key={asked.value} request={asked.value} />;
