// One intention, one action: every button and form of the page is guarded here, so none needs a guard of its own.
// A control that is meant to be pressed again and again, such as a pager's, says so with `data-repeats`.

/** The controls whose work is still running. */
const busy = new WeakSet<Element>();
/** The button or form behind the event that is being handled. */
let trigger: Element | undefined;
let beganOnButton = false;

/** Until this work is done, the button or form that has just started it does nothing. */
export function holdTrigger<T>(work: Promise<T>): Promise<T> {
  const held = trigger;
  if (!held || busy.has(held)) return work;
  busy.add(held);
  return work.finally(() => busy.delete(held));
}

export function guardAgainstRepeats(): void {
  addEventListener('click', onClick, { capture: true });
  addEventListener('submit', (event) => admit(event, event.target as Element), { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}

const guardedAt = ({ target }: Event, selector: string): Element | null =>
  target instanceof Element && !target.closest('[data-repeats]') ? target.closest(selector) : null;

function onClick(event: MouseEvent): void {
  const button = guardedAt(event, 'button');
  // The second half of a double click goes nowhere, since something else may be under the pointer by now.
  if (event.detail > 1 && beganOnButton) return swallow(event);
  if (event.detail === 1) beganOnButton = button !== null;
  if (button) admit(event, button);
}

function onKeyDown(event: KeyboardEvent): void {
  trigger = undefined;
  if (event.repeat && event.key === 'Enter' && guardedAt(event, 'button, input')) swallow(event);
}

function admit(event: Event, control: Element): void {
  if (busy.has(control)) return swallow(event);
  trigger = control;
  setTimeout(() => (trigger = undefined));
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
