import { clockFor, type Clock } from '../../model/clock';
import { usePreferences } from '../state/preferences';

export const useClock = (): Clock => usePreferences(({ zone }) => clockFor(zone));

export function Sentences({ of }: { of: readonly string[] }) {
  const clock = useClock();
  return (
    <ul className="sentences">
      {of.map((sentence, i) => (
        <li key={i}>{clock.prose(sentence)}</li>
      ))}
    </ul>
  );
}
