import { create } from 'zustand';
import type { Pivot } from '../../model/pivot';
import type { Period } from '../../model/time';
import type { InboxFilter, InboxItemSummary, ImportQuestion, RuleBasis } from '../../worker/api';

/** Those that a number key leads to, in order. */
export const VIEWS = [
  'Triage',
  'Alerts',
  'Greyed',
  'Matrix',
  'Threats',
  'Devices',
  'Rules',
  'Sources',
  'History',
  'Detectors',
] as const;
export type View = (typeof VIEWS)[number] | 'Shift' | 'Entity' | 'Memory';

export type DiagramKind = 'overview' | 'graph' | 'map';

export type DialogState =
  | { type: 'help' | 'settings' | 'export' | 'cases' | 'conflicts' | 'feed' }
  | ({ type: 'rule' } & RuleBasis)
  | { type: 'response'; itemId: string }
  | { type: 'source'; name: string };

/** What the analyst has chosen. Every view reads the same selection. */
export interface Selection {
  view: View;
  /** A chain or a lone alert. Without one, the first in the inbox is shown. */
  itemId?: string;
  nodeId?: string;
  /** The row chosen in the alert table. */
  alert?: number;
  /** Whose page the Entity view shows. */
  pivot?: Pivot;
  device?: string;
  threat?: string;
  rule?: string;
  /** A table of telemetry or a detector. */
  file?: string;
  /** Set by brushing the timeline. */
  period?: Period;
  /** Marked for one verdict together, in the list that is on the screen. */
  marked: { items: string[]; nodes: string[]; threats: string[] };
  /** Steps that were marked in a list that has since left the screen. They can only be merged into a chain. */
  carried: string[];
  /** What the last verdict closed, until the analyst turns to something else. */
  justJudged?: { items: string[]; title: string };
  show: InboxFilter['show'];
  limit: number;
  /** Without one, the chain's size decides. */
  diagram?: DiagramKind;
  /** The host or account of the chain to which its steps are narrowed. */
  party?: string;
  /** During playback, how many steps are shown. */
  played?: number;
  isPlaying?: boolean;
  search: string;
  dialog?: DialogState;
  questions: ImportQuestion[];
}

export const NOTHING_MARKED: Selection['marked'] = { items: [], nodes: [], threats: [] };
const INBOX_PAGE = 60;

const INITIAL_SELECTION: Selection = {
  view: 'Triage',
  marked: NOTHING_MARKED,
  carried: [],
  show: 'open',
  limit: INBOX_PAGE,
  search: '',
  questions: [],
};

export const useSelection = create<Selection>(() => INITIAL_SELECTION);

export const hasMarks = (marked: Selection['marked']): boolean => Object.values(marked).some(({ length }) => length);

/** Marks are cleared with their list, so that no command can act on what is no longer on the screen. */
export function getChangesOnLeavingList({ marked, carried }: Selection): Partial<Selection> {
  return { marked: NOTHING_MARKED, carried: [...new Set([...carried, ...marked.nodes])], alert: undefined };
}

export const isGroupId = (id?: string): boolean => id?.startsWith('g') ?? false;

/** What follows from a change of selection, unless the change itself says otherwise. */
function computeImpliedChanges(changes: Partial<Selection>, before: Selection): Partial<Selection> {
  const differs = (...keys: (keyof Selection)[]): boolean =>
    keys.some((key) => key in changes && changes[key] !== before[key]);
  const result: Partial<Selection> = {};
  if (differs('view', 'search', 'pivot', 'period', 'show')) Object.assign(result, getChangesOnLeavingList(before));
  else if (differs('itemId'))
    Object.assign(result, getChangesOnLeavingList(before), { marked: { ...before.marked, nodes: [] } });
  const entersTriage = differs('view') && changes.view === 'Triage' && changes.itemId === undefined;
  if (differs('search', 'pivot') || (differs('period') && before.view !== 'Triage') || entersTriage)
    result.nodeId = undefined;
  if (differs('view', 'itemId', 'nodeId', 'show')) result.justJudged = undefined;
  // A row of lone alerts is cut to the time range, so with another range it is another row.
  if (differs('period') && isGroupId(before.itemId)) Object.assign(result, { itemId: undefined, nodeId: undefined });
  // An analyst who chose the map keeps it. Between the overview and the graph, each chain's size decides.
  if (differs('itemId'))
    Object.assign(result, { party: undefined, diagram: before.diagram === 'map' ? 'map' : undefined });
  else if (differs('diagram')) result.party = undefined;
  return result;
}

export const select = (changes: Partial<Selection>): void =>
  useSelection.setState((before) => ({ ...computeImpliedChanges(changes, before), ...changes }));

export const clearSelection = (): void => useSelection.setState(INITIAL_SELECTION, true);

const CLEARED_STEP_SELECTION = { nodeId: undefined, alert: undefined, played: undefined, isPlaying: false };

export const selectItem = (itemId: string | undefined): void => select({ itemId, ...CLEARED_STEP_SELECTION });

export const showInbox = (show: Selection['show'], changes: Partial<Selection> = {}): void =>
  select({ view: 'Triage', show, limit: INBOX_PAGE, itemId: undefined, ...CLEARED_STEP_SELECTION, ...changes });

/** Under a filter that lists it. */
export const showItem = ({ id, status }: Pick<InboxItemSummary, 'id' | 'status'>): void =>
  showInbox(status === 'reopened' ? 'open' : status, { itemId: id, period: undefined });

export const showMoreOfInbox = (): void => select({ limit: 2 * useSelection.getState().limit });
export const showPartySteps = (party: string): void => select({ diagram: 'graph', party, nodeId: undefined });

/** Something that stands for several steps gives the next of them with every click. */
export function selectNextAmong(ids: string[]): void {
  const at = ids.indexOf(useSelection.getState().nodeId ?? '');
  select({ nodeId: ids.at((at + 1) % ids.length), alert: undefined });
}

export const showPivot = (pivot: Pivot): void => select({ view: 'Entity', pivot });
export const showFile = (file: string): void => select({ view: 'Detectors', file });
export const showAlerts = (search: string): void => select({ view: 'Alerts', search });

export function toggleMark(kind: keyof Selection['marked'], id: string): void {
  const { marked } = useSelection.getState();
  select({
    marked: {
      ...marked,
      [kind]: marked[kind].includes(id) ? marked[kind].filter((other) => other !== id) : [...marked[kind], id],
    },
  });
}
