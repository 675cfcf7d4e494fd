import { getClock, type Clock } from '../../model/clock';
import { usePreferences } from '../state/preferences';

export const useClock = (): Clock => usePreferences(({ zone }) => getClock(zone));

export function SentenceList({ sentences }: { sentences: readonly string[] }) {
  const clock = useClock();
  return (
    <ul className="sentences">
      {sentences.map((sentence, i) => (
        <li key={i}>{clock.localiseTimes(sentence)}</li>
      ))}
    </ul>
  );
}
