import { useEffect, useState } from 'react';
import { listDeadlines, type Deadline, type NoticeAnswers } from '../../model/nis2';
import { HOUR, MINUTE } from '../../model/time';
import { formatCount, formatDuration } from '../../model/format';
import { useClock } from '../components/time';
import { useEngineQuery } from '../state/engine';

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE / 2);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Rounded down, and never in days: 61 hours are not "3 days". */
const formatTimeLeft = (ms: number): string =>
  ms >= 2 * HOUR ? formatCount(Math.floor(ms / HOUR), 'hour') : formatCount(Math.floor(ms / MINUTE), 'minute');

function DeadlineItem({ deadline: { name, hours, due, sent } }: { deadline: Deadline }) {
  const clock = useClock();
  const now = useNow();
  if (sent !== undefined)
    return (
      <li>
        {name}: sent at {clock.formatShort(sent)}.
      </li>
    );
  if (due === undefined)
    return (
      <li>
        {name}: within {hours} hours of becoming aware.
      </li>
    );
  return (
    <li className={due < now ? 'problem' : undefined}>
      {name}: due by {clock.formatShort(due)},{' '}
      <b>{due < now ? `${formatDuration(now - due)} ago` : `in ${formatTimeLeft(due - now)}`}</b>.
    </li>
  );
}

export function Deadlines({ notice }: { notice: NoticeAnswers }) {
  return (
    <ul className="sentences" aria-label="NIS2 deadlines">
      {listDeadlines(notice).map((deadline) => (
        <DeadlineItem key={deadline.name} deadline={deadline} />
      ))}
    </ul>
  );
}

/** Nothing until someone has become aware of an incident. */
export function RunningDeadlines({ itemId }: { itemId: string }) {
  const response = useEngineQuery('response', [itemId, 0]).data;
  if (response?.notice.aware === undefined || response.isDismissed) return null;
  return (
    <>
      <h3>NIS2, if it is significant</h3>
      <Deadlines notice={response.notice} />
    </>
  );
}
