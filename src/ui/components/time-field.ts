// Times in a `datetime-local` field, which shows site time, and in its draft, which is in UTC.
import type { Clock } from '../../model/clock';
import { formatIsoTime } from '../../model/time';

/** Without it, a browser takes a year of six digits. */
export const LATEST_FIELD_TIME = '9999-12-30T00:00';

export const formatTimeField = (clock: Clock, time?: number): string | undefined =>
  time === undefined ? undefined : formatIsoTime(time + clock.getOffset(time)).slice(0, 16);

/** Of the times that a merge has joined, it takes the first. */
export const parseDraftTime = (text = ''): number | undefined =>
  Date.parse(`${text.slice(0, 16).replace(' ', 'T')}Z`) || undefined;
