import { useEffect } from 'react';
import { formatExactTerm } from '../../model/pivot';
import { truncate, formatNumber } from '../../model/format';
import { shortenNames } from '../../model/short-names';
import type { QueryResult } from '../../worker/api';
import { AlertTable, prefetchAlerts } from '../alerts/AlertTable';
import { FactList } from '../detail/FieldList';
import { NodeDetail } from '../detail/NodeDetail';
import { ItemLinks, PivotLink } from '../components/links';
import { formatPercentRoundedDown } from '../components/percent';
import { useClock } from '../components/time';
import { useEntity } from '../state/selection-queries';
import { select, showAlerts, useSelection } from '../state/selection';
import './entity.css';

type EntityDetails = QueryResult<'entity'>;

/** A hash is told from the others by its start. */
const abbreviate = (value: string): string => truncate(value, /^[\da-f]+$/.test(value) ? 17 : 80);

function Facts({ entity: { facts, period, alerts, greyed } }: { entity: EntityDetails }) {
  const clock = useClock();
  const known = {
    Addresses: facts?.addresses?.join(', '),
    System: facts?.os,
    Zone: facts?.zone,
    'Purdue level': facts?.level?.toString(),
    Criticality: facts?.criticality,
    'First seen': period && clock.formatFull(period.start),
    'Last seen': period && clock.formatFull(period.end),
    Greyed: alerts ? `${formatPercentRoundedDown(greyed / alerts)} of its alerts` : undefined,
  };
  return <FactList facts={known} />;
}

function Summary({ entity }: { entity: EntityDetails }) {
  const { value, kind, facts, search, chains, lone, unlisted, signatures, related } = entity;
  const title = facts ? shortenNames([value])(value) : value;
  const shorten = shortenNames(related.map(({ pivot }) => pivot.value));
  return (
    <section className="summary detail scroll" aria-label="Summary" tabIndex={0}>
      <h2>
        {truncate(title, 300)} <span className="tag">{kind}</span>
      </h2>
      {title !== value && <p className="muted">{value}</p>}
      <Facts entity={entity} />
      <div className="row small">
        <button onClick={() => showAlerts(search)}>Search within</button>
        {facts && <button onClick={() => select({ view: 'Devices', device: value })}>Inventory entry</button>}
      </div>
      <h3>Its chains</h3>
      {chains.length ? <ItemLinks label="Its chains" items={chains} /> : <p className="muted">It is in no chain.</p>}
      {lone.length > 0 && <h3>Among lone alerts</h3>}
      <ItemLinks label="Its lone alerts" items={lone} />
      {unlisted > 0 && <p className="muted">It is in {formatNumber(unlisted)} more.</p>}
      {related.length > 0 && <h3>Seen with</h3>}
      <ul className="tally">
        {related.map(({ pivot, alerts }) => (
          <li key={`${pivot.type} ${pivot.value}`}>
            <span>
              {pivot.type !== 'device' && <span className="muted">{pivot.type} </span>}
              <PivotLink to={pivot} label={pivot.type === 'device' ? shorten(pivot.value) : abbreviate(pivot.value)} />
            </span>
            {formatNumber(alerts)}
          </li>
        ))}
      </ul>
      {signatures.length > 0 && <h3>Most frequent</h3>}
      <ul className="tally">
        {signatures.map(({ name, alerts }) => (
          <li key={name}>
            <button className="link" onClick={() => showAlerts(`${search} ${formatExactTerm('signature', name)}`)}>
              {name}
            </button>
            {formatNumber(alerts)}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** One host, address, account, hash or domain. The timeline below shows its alerts alone. */
export function EntityView() {
  const nodeId = useSelection((selection) => selection.nodeId);
  const pivot = useSelection((selection) => selection.pivot);
  // Asked for before the summary, so that both are drawn at once.
  useEffect(() => pivot && prefetchAlerts(formatExactTerm(pivot.type, pivot.value)), [pivot]);
  const entity = useEntity();
  if (!entity) return null;
  return (
    <>
      <Summary key={entity.search} entity={entity} />
      <AlertTable label="Its alerts" search={entity.search} heading={<h2>Its alerts</h2>} />
      {nodeId !== undefined && (
        <aside className="side" aria-label="Details">
          <NodeDetail id={nodeId} />
        </aside>
      )}
    </>
  );
}
