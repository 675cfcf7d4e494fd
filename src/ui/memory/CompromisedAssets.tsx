import { useState } from 'react';
import type { Asset } from '../../model/memory';
import { DeviceLink } from '../components/controls';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';

const SHOWN_AT_FIRST = 6;

const clearAssets = (assets: Asset[]): void => void submitCommand({ type: 'clear', assets });

/** The hosts and accounts that are marked as compromised: all, or one device, or those that act in a chain. */
export function CompromisedAssets({ device, item }: { device?: string; item?: string }) {
  const { data: rows = [], isPlaceholderData } = useEngineQuery('compromised', [{ device, item }]);
  const [showsAll, setShowsAll] = useState(false);
  const clock = useClock();
  if (!rows.length || isPlaceholderData) return null;
  const shown = showsAll ? rows : rows.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <h3>
        Compromised until cleared
        {rows.length > 1 && (
          <button className="link" onClick={() => clearAssets(rows.map(({ asset }) => asset))}>
            Clear all
          </button>
        )}
      </h3>
      <ul className="sentences" aria-label="Compromised">
        {shown.map(({ asset, device: name, since, incident, by }) => (
          <li key={`${asset.type} ${asset.site} ${asset.ids[0]}`}>
            {name === undefined ? `The ${asset.type} ${asset.ids[0]}` : <DeviceLink name={name} />}{' '}
            <span className="muted">
              since {clock.formatShort(since)}
              {item === undefined && `, in “${incident}”${by && `, confirmed by ${by}`}`}
            </span>{' '}
            <button className="link" aria-label={`Clear ${name ?? asset.ids[0]}`} onClick={() => clearAssets([asset])}>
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
