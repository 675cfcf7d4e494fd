import { create } from 'zustand';

export interface Notice {
  id: number;
  text: string;
  /** A problem stays until it is dismissed. */
  isProblem?: boolean;
  offer?: { label: string; run: () => void };
}

const NOTICE_DURATION_MS = 5000;
let lastId = 0;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export const dismissNotice = (id: number): void =>
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));

export function notify(notice: Omit<Notice, 'id'>): void {
  const id = ++lastId;
  const shouldKeep = (other: Notice): boolean =>
    other.text !== notice.text && (other.isProblem === true || notice.isProblem === true);
  useNotices.setState(({ notices }) => ({ notices: [...notices.filter(shouldKeep), { ...notice, id }] }));
  if (!notice.isProblem) setTimeout(() => dismissNotice(id), NOTICE_DURATION_MS);
}
