import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../model/format';

interface Props {
  label: string;
  /** How many items are shown until the analyst asks for all. */
  limit: number;
  children: ReactNode[];
}

export function TruncatedList({ label, limit, children: items }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? items : items.slice(0, limit);
  return (
    <>
      <ul className="sentences" aria-label={label}>
        {shown}
      </ul>
      {shown.length < items.length && (
        <button className="link" onClick={() => setShowsAll(true)}>
          Show all {formatNumber(items.length)}
        </button>
      )}
    </>
  );
}
