import type { SyntheticEvent } from 'react';
import { NOTICE_TIMES, type NoticeTime } from '../../model/nis2';
import { formatUtcTime } from '../../model/time';
import { useClock } from '../components/time';
import { formatTimeField, LATEST_FIELD_TIME, parseDraftTime } from '../components/time-field';
import { useDraft } from '../state/drafts';

const NO_TIME = 'none';

export function NoticeTimeField({ name, saved, draftKey }: { name: NoticeTime; saved?: number; draftKey: string }) {
  const clock = useClock();
  const [draft, setDraft] = useDraft(draftKey, saved === undefined ? NO_TIME : formatUtcTime(saved));
  function keep({ currentTarget: { value, validity } }: SyntheticEvent<HTMLInputElement>): void {
    // A browser does not tell what half a time holds, so the last whole one stays.
    if (validity.valid) setDraft(value ? formatUtcTime(clock.parse(value)) : NO_TIME);
  }
  return (
    <label>
      {NOTICE_TIMES[name]} ({clock.zone})
      <input
        type="datetime-local"
        name={name}
        max={LATEST_FIELD_TIME}
        defaultValue={formatTimeField(clock, parseDraftTime(draft))}
        onChange={keep}
        // Emptying the rest of half a time changes no value.
        onKeyUp={keep}
      />
    </label>
  );
}
