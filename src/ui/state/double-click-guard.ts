// One intention, one action: every button and form of the page is guarded here, so none needs a guard of its own.
// A control that is meant to be pressed again and again, such as a pager's, says so with `data-repeats`.

/** The controls whose work is still running. */
const busyControls = new WeakSet<Element>();
/** The button or form behind the event that is being handled. */
let activeControl: Element | undefined;
let beganOnButton = false;

/** Until this work is done, the button or form that has just started it does nothing. */
export function blockControlUntilDone<T>(work: Promise<T>): Promise<T> {
  const source = activeControl;
  if (!source || busyControls.has(source)) return work;
  busyControls.add(source);
  return work.finally(() => busyControls.delete(source));
}

export function installDoubleClickGuard(): void {
  addEventListener('click', onClick, { capture: true });
  addEventListener('submit', (event) => allowUnlessBusy(event, event.target as Element), { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}

const findGuardedControl = ({ target }: Event, selector: string): Element | null =>
  target instanceof Element && !target.closest('[data-repeats]') ? target.closest(selector) : null;

function onClick(event: MouseEvent): void {
  const button = findGuardedControl(event, 'button');
  // The second half of a double click goes nowhere, since something else may be under the pointer by now.
  if (event.detail > 1 && beganOnButton) return cancelEvent(event);
  if (event.detail === 1) beganOnButton = button !== null;
  if (button) allowUnlessBusy(event, button);
}

function onKeyDown(event: KeyboardEvent): void {
  activeControl = undefined;
  if (event.repeat && event.key === 'Enter' && findGuardedControl(event, 'button, input')) cancelEvent(event);
}

function allowUnlessBusy(event: Event, control: Element): void {
  if (busyControls.has(control)) return cancelEvent(event);
  activeControl = control;
  setTimeout(() => (activeControl = undefined));
}

function cancelEvent(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
