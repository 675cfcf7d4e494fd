// The keyboard's commands. The buttons and the help are drawn from this table too.
import { VERDICTS, type Verdict } from '../../model/triage';
import { saveCaseFile, notifyError } from './actions';
import {
  changeStep,
  clearChoices,
  focusElement,
  focusSearch,
  giveVerdict,
  mergeMarked,
  moveInChain,
  moveInInbox,
  openResponseDialog,
  takeOwnership,
  toggleDiagram,
  toggleMap,
  toggleMarkOnSelected,
  undoLast,
  withNode,
} from './command-handlers';
import { blockControlUntilDone } from './double-click-guard';
import { select, showPivot, toggleMark, VIEWS } from './selection';

interface KeyCommand {
  key: string;
  label: string;
  run: () => unknown;
}

export const VERDICT_KEYS: Record<Verdict, string> = {
  'true-positive': 't',
  'false-positive': 'f',
  authorised: 'a',
  escalated: 'e',
};

const verdicts = Object.keys(VERDICT_KEYS) as Verdict[];

export const COMMAND_GROUPS: Record<string, KeyCommand[]> = {
  Move: [
    { key: 'j', label: 'Next item or row', run: () => moveInInbox(1) },
    { key: 'k', label: 'Previous item or row', run: () => moveInInbox(-1) },
    { key: 'n', label: 'Next step', run: () => moveInChain(1) },
    { key: 'p', label: 'Previous step', run: () => moveInChain(-1) },
    { key: 'b', label: 'Switch between the overview and the graph', run: toggleDiagram },
    { key: 'v', label: 'Show or leave the plant map', run: toggleMap },
    {
      key: 'P',
      label: 'Open the page of the step’s target',
      run: () => withNode(({ target }) => showPivot({ type: 'device', value: target })),
    },
    { key: '/', label: 'Search the alerts', run: focusSearch },
    { key: 'z', label: 'Narrow the time range', run: () => focusElement('range-start') },
    { key: 'Escape', label: 'Clear the step, the marks and the time range', run: clearChoices },
    { key: 'h', label: 'Shift', run: () => select({ view: 'Shift' }) },
    ...VIEWS.map((view, i) => ({ key: String((i + 1) % 10), label: view, run: () => select({ view }) })),
  ],
  Judge: [
    ...verdicts.map((verdict) => ({
      key: VERDICT_KEYS[verdict],
      label: VERDICTS[verdict],
      run: () => giveVerdict('chain', verdict),
    })),
    { key: 'o', label: 'Open again', run: () => giveVerdict('chain', null) },
    ...verdicts.map((verdict) => ({
      key: VERDICT_KEYS[verdict].toUpperCase(),
      label: `${VERDICTS[verdict]}, this step only`,
      run: () => giveVerdict('step', verdict),
    })),
    { key: 'O', label: 'Open this step again', run: () => giveVerdict('step', null) },
    { key: 'w', label: 'Write a note for the next verdict', run: () => focusElement('note') },
    { key: 'x', label: 'Mark for a bulk verdict', run: toggleMarkOnSelected },
    {
      key: '*',
      label: 'Mark everything with this signature',
      run: () => withNode(({ threat }) => toggleMark('threats', threat)),
    },
    { key: 'i', label: 'Take it, or hand it back', run: takeOwnership },
    { key: 'R', label: 'Respond: contain it, and NIS2', run: openResponseDialog },
    {
      key: 'r',
      label: 'Make a rule for known activity',
      run: () => withNode(({ id }) => select({ dialog: { type: 'rule', node: id } })),
    },
  ],
  'Change the chain': [
    { key: 'c', label: 'Confirm the recovered step', run: () => changeStep('confirm') },
    { key: 'C', label: 'Reject the recovered step', run: () => changeStep('reject') },
    { key: 'g', label: 'Un-grey', run: () => changeStep('ungrey') },
    { key: 'd', label: 'Detach', run: () => changeStep('detach') },
    { key: 's', label: 'Split here', run: () => changeStep('split') },
    { key: 'm', label: 'Merge with the marked', run: mergeMarked },
  ],
  Case: [
    { key: 'u', label: 'Undo', run: undoLast },
    { key: 'X', label: 'Export', run: () => select({ dialog: { type: 'export' } }) },
    { key: 'S', label: 'Save to a file', run: saveCaseFile },
    { key: '?', label: 'This help', run: () => select({ dialog: { type: 'help' } }) },
  ],
};

export const findKeyCommand = (key: string): KeyCommand | undefined =>
  Object.values(COMMAND_GROUPS)
    .flat()
    .find((command) => command.key === key);

let queue: Promise<unknown> = Promise.resolve();
/** A key that leads to a text field is waiting its turn. What is typed meanwhile is text, and no command. */
let awaitsField = false;

/** One at a time, so that quick typing acts on what each key before it has selected. */
export function runKeyCommand(key: string): boolean {
  const command = findKeyCommand(key);
  if (!command) return false;
  queue = blockControlUntilDone(queue.then(command.run).catch(notifyError));
  if (key === 'w' || key === '/') {
    awaitsField = true;
    queue = queue.then(() => (awaitsField = false));
  }
  return true;
}

export function handleShortcutKey(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || !(target instanceof Element) || target.closest('dialog')) return;
  if (
    target instanceof HTMLElement &&
    target.matches('textarea, select, input:not([type=checkbox], [type=range], [type=file])')
  ) {
    if (key === 'Escape' || (key === 'Enter' && target.id === 'note')) target.blur();
    return;
  }
  if (awaitsField) return;
  // A held key may run through the inbox, but must not judge it.
  if ((!repeat || 'jknp'.includes(key)) && runKeyCommand(key)) event.preventDefault();
}
