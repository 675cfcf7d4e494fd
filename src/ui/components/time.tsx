import { getClock, splitAtTimes, type Clock } from '../../model/clock';
import { usePreferences } from '../state/preferences';

export const useClock = (): Clock => usePreferences(({ zone }) => getClock(zone));

/** The engine's text, with its times in site time. */
export function Sentence({ text }: { text: string }) {
  const parts = splitAtTimes(useClock().localiseTimes(text));
  return parts.map((part, i) => (i % 2 ? <time key={i}>{part}</time> : part));
}

export function SentenceList({ sentences }: { sentences: readonly string[] }) {
  return (
    <ul className="sentences">
      {sentences.map((sentence, i) => (
        <li key={i}>
          <Sentence text={sentence} />
        </li>
      ))}
    </ul>
  );
}
