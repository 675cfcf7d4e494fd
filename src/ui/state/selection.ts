import { create } from 'zustand';
import type { Period } from '../../model/time';
import type { InboxFilter, Question } from '../../worker/api';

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
export type View = (typeof VIEWS)[number];

export type Dialog =
  | { type: 'help' | 'settings' | 'export' | 'cases' | 'feed' }
  | { type: 'rule'; node: string }
  | { type: 'source'; name: string };

/** What the analyst has chosen. Every view reads the same selection. */
export interface Selection {
  view: View;
  /** A chain or a lone alert. Without one, the first in the inbox is shown. */
  story?: string;
  node?: string;
  /** The row chosen in the alert table. */
  alert?: number;
  device?: string;
  threat?: string;
  /** A table of telemetry or a detector. */
  file?: string;
  /** Set by brushing the timeline. */
  period?: Period;
  /** Marked for one verdict together. */
  marked: { stories: string[]; nodes: string[]; threats: string[] };
  show: InboxFilter['show'];
  limit: number;
  picture: 'graph' | 'map';
  /** During playback, how many steps are shown. */
  played?: number;
  isPlaying?: boolean;
  search: string;
  /** Goes with the next verdict. */
  note: string;
  dialog?: Dialog;
  questions: Question[];
}

export const NOTHING_MARKED: Selection['marked'] = { stories: [], nodes: [], threats: [] };
export const INBOX_PAGE = 60;

const INITIAL: Selection = {
  view: 'Triage',
  marked: NOTHING_MARKED,
  show: 'open',
  limit: INBOX_PAGE,
  picture: 'graph',
  search: '',
  note: '',
  questions: [],
};

export const useSelection = create<Selection>(() => INITIAL);

export const select = (changes: Partial<Selection>): void => useSelection.setState(changes);
export const clearSelection = (): void => useSelection.setState(INITIAL, true);

export const selectStory = (story: string | undefined): void =>
  select({ story, node: undefined, alert: undefined, played: undefined, isPlaying: false });
export const showDevice = (device: string): void => select({ view: 'Devices', device });
export const showFile = (file: string): void => select({ view: 'Detectors', file });
export const showAlerts = (search: string): void => select({ view: 'Alerts', search });

/** A search term that matches a whole value, whatever it holds. */
export const exactly = (field: string, value: string): string => `${field}:"=${value.replaceAll('"', '""')}"`;

export function toggleMark(kind: keyof Selection['marked'], id: string): void {
  const { marked } = useSelection.getState();
  select({
    marked: {
      ...marked,
      [kind]: marked[kind].includes(id) ? marked[kind].filter((other) => other !== id) : [...marked[kind], id],
    },
  });
}
