import type { Asset } from '../../model/memory';
import type { QueryResult } from '../../worker/api';
import { DeviceLink } from '../components/controls';
import { useClock } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { TruncatedList } from './TruncatedList';

const SHOWN_AT_FIRST = 6;

const clearAssets = (assets: Asset[]): void => void submitCommand({ type: 'clear', assets });

interface ListProps {
  label: string;
  rows: QueryResult<'compromised'>;
  namesIncident: boolean;
}

function MarkedAssets({ label, rows, namesIncident }: ListProps) {
  const clock = useClock();
  if (!rows.length) return null;
  return (
    <>
      <h3>
        {label} until cleared
        {rows.length > 1 && (
          <button className="link" onClick={() => clearAssets(rows.map(({ asset }) => asset))}>
            Clear all
          </button>
        )}
      </h3>
      <TruncatedList label={label} limit={SHOWN_AT_FIRST}>
        {rows.map(({ asset, device, since, incident, by }) => (
          <li key={`${asset.type} ${asset.site} ${asset.ids[0]}`}>
            {device === undefined ? `The ${asset.type} ${asset.ids[0]}` : <DeviceLink name={device} />}{' '}
            <span className="muted">
              since {clock.formatShort(since)}
              {namesIncident && `, in “${incident}”${by && `, confirmed by ${by}`}`}
            </span>{' '}
            <button
              className="link"
              aria-label={`Clear ${device ?? asset.ids[0]}`}
              onClick={() => clearAssets([asset])}
            >
              Clear
            </button>
          </li>
        ))}
      </TruncatedList>
    </>
  );
}

/** The hosts and accounts that verdicts have marked: all, or one device, or those that act in a chain. */
export function CompromisedAssets({ device, itemId }: { device?: string; itemId?: string }) {
  const { data: rows = [], isPlaceholderData } = useEngineQuery('compromised', [{ device, itemId }]);
  if (isPlaceholderData) return null;
  const namesIncident = itemId === undefined;
  return (
    <>
      <MarkedAssets label="Compromised" rows={rows.filter((row) => !row.isOutside)} namesIncident={namesIncident} />
      <MarkedAssets
        label="Outside and hostile"
        rows={rows.filter((row) => row.isOutside)}
        namesIncident={namesIncident}
      />
    </>
  );
}
