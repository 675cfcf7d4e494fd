import type { Asset } from '../../model/memory';
import { DeviceLink } from '../components/controls';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { TruncatedList } from './TruncatedList';

const SHOWN_AT_FIRST = 6;

const clearAssets = (assets: Asset[]): void => void submitCommand({ type: 'clear', assets });

/** The hosts and accounts that are marked as compromised: all, or one device, or those that act in a chain. */
export function CompromisedAssets({ device, itemId }: { device?: string; itemId?: string }) {
  const { data: rows = [], isPlaceholderData } = useEngineQuery('compromised', [{ device, itemId }]);
  const clock = useClock();
  if (!rows.length || isPlaceholderData) return null;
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
      <TruncatedList label="Compromised" limit={SHOWN_AT_FIRST}>
        {rows.map(({ asset, device: name, since, incident, by }) => (
          <li key={`${asset.type} ${asset.site} ${asset.ids[0]}`}>
            {name === undefined ? `The ${asset.type} ${asset.ids[0]}` : <DeviceLink name={name} />}{' '}
            <span className="muted">
              since {clock.formatShort(since)}
              {itemId === undefined && `, in “${incident}”${by && `, confirmed by ${by}`}`}
            </span>{' '}
            <button className="link" aria-label={`Clear ${name ?? asset.ids[0]}`} onClick={() => clearAssets([asset])}>
              Clear
            </button>
          </li>
        ))}
      </TruncatedList>
    </>
  );
}
