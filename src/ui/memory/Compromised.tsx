import { useState } from 'react';
import type { Asset } from '../../model/memory';
import { DeviceLink } from '../parts/controls';
import { useClock } from '../parts/time';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';

const SHOWN_AT_FIRST = 6;

const clear = (assets: Asset[]): void => void record({ type: 'clear', assets });

/** The hosts and accounts that are marked as compromised: all, or one device, or those that act in a chain. */
export function Compromised({ device, story }: { device?: string; story?: string }) {
  const { data: rows = [], isPlaceholderData } = useAnswer('compromised', [{ device, story }]);
  const [showsAll, setShowsAll] = useState(false);
  const clock = useClock();
  if (!rows.length || isPlaceholderData) return null;
  const shown = showsAll ? rows : rows.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <h3>
        Compromised until cleared
        {rows.length > 1 && (
          <button className="link" onClick={() => clear(rows.map(({ asset }) => asset))}>
            Clear all
          </button>
        )}
      </h3>
      <ul className="sentences" aria-label="Compromised">
        {shown.map(({ asset, device: name, since, incident, by }) => (
          <li key={`${asset.type} ${asset.site} ${asset.ids[0]}`}>
            {name === undefined ? `The ${asset.type} ${asset.ids[0]}` : <DeviceLink name={name} />}{' '}
            <span className="muted">
              since {clock.short(since)}
              {story === undefined && `, in “${incident}”${by && `, confirmed by ${by}`}`}
            </span>{' '}
            <button className="link" aria-label={`Clear ${name ?? asset.ids[0]}`} onClick={() => clear([asset])}>
              Clear
            </button>
          </li>
        ))}
      </ul>
      {shown.length < rows.length && (
        <button className="link" onClick={() => setShowsAll(true)}>
          Show all {rows.length}
        </button>
      )}
    </>
  );
}
