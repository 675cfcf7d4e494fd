import { useState } from 'react';
import { formatCount, formatList, formatNumber } from '../../model/format';
import { CompromisedAssets } from '../memory/CompromisedAssets';
import { DeviceBaselines } from '../memory/DeviceBaselines';
import { EmptyState } from '../components/controls';
import { FactList } from '../detail/FieldList';
import { hasDeviceDrafts } from '../state/drafts';
import { useEngineQuery } from '../state/engine';
import { select, showPivot } from '../state/selection';
import { DeviceForm } from './DeviceForm';

export function DevicePage({ name }: { name: string }) {
  const device = useEngineQuery('device', [name]).data;
  const [isEditing, setEditing] = useState(() => hasDeviceDrafts(name));
  if (device === null) return <EmptyState>That device is no longer in the case.</EmptyState>;
  if (!device) return null;
  const { entry, isListed, conflict, alerts, chains, usual, exposed } = device;
  if (isEditing) return <DeviceForm name={name} entry={entry} isListed={isListed} onDone={() => setEditing(false)} />;

  const facts = {
    'Other names': entry.names.slice(1).join(', '),
    Addresses: entry.addresses.join(', ') + (entry.shared ? ' (shared)' : ''),
    Leases: entry.leases && formatList([...new Set(entry.leases.map(({ address }) => address))], 6),
    Site: entry.site,
    Type: entry.type,
    System: entry.os,
    Zone: entry.zone,
    'Purdue level': entry.level?.toString(),
    Criticality: entry.criticality,
    'Open ports': entry.ports && formatList(entry.ports.map(String), 30),
    CVEs: entry.cves && formatList(entry.cves, 12),
  };
  return (
    <div className="detail scroll" tabIndex={0}>
      <h2>{name}</h2>
      {conflict && <p className="caution">{conflict} Until its row is corrected, the matrix takes nothing from it.</p>}
      <div className="row small">
        <button onClick={() => setEditing(true)}>{isListed ? 'Edit' : 'Add to the inventory'}</button>
        <button onClick={() => showPivot({ type: 'device', value: name })}>
          Show its {formatCount(alerts, 'alert')}
        </button>
      </div>
      <FactList facts={facts} />
      <CompromisedAssets device={name} />
      {chains.length > 0 && <h3>Its chains</h3>}
      <ul className="sentences">
        {chains.map(({ id, title, score }) => (
          <li key={id}>
            <button className="link" onClick={() => select({ view: 'Triage', itemId: id, nodeId: undefined })}>
              {title}
            </button>{' '}
            ({score.toFixed(2)})
          </li>
        ))}
      </ul>
      <DeviceBaselines name={name} />
      {usual.length > 0 && <h3>Most frequent here</h3>}
      <ul className="sentences">
        {usual.map(({ threat, alerts: count }) => (
          <li key={threat}>
            {threat} <span className="muted">×{formatNumber(count)}</span>
          </li>
        ))}
      </ul>
      {exposed.length > 0 && <h3>High in the matrix</h3>}
      <ul className="sentences">
        {exposed.map(({ threat, fit }) => (
          <li key={threat}>
            {threat}. <span className="muted">{fit}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
