import type { ReactNode } from 'react';
import { formatCount, formatNumber } from '../../model/format';
import { formatExactTerm } from '../../model/pivot';
import { shortenNames } from '../../model/short-names';
import type { InboxFilter, QueryResult } from '../../worker/api';
import { SensorWarnings } from '../memory/SensorWarnings';
import { Tag } from '../components/controls';
import { ItemLinks, PivotLink } from '../components/links';
import { formatPercentRoundedDown } from '../components/percent';
import { useEngineQuery } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { select, showAlerts, showInbox } from '../state/selection';
import { SensorHealth } from './SensorHealth';
import './shift.css';

type Shift = QueryResult<'shift'>;

const EXPOSURE_TAGS = { 'in a chain': 'critical', 'urgent alerts': 'high', 'grave alerts': 'medium' };

function Panel({ title, aside, children }: { title: string; aside?: string; children: ReactNode }) {
  return (
    <section className="panel" aria-label={title}>
      <h2>
        {title} <span>{aside}</span>
      </h2>
      {children}
    </section>
  );
}

const describeShare = (shown: number, all: number): string => (all > shown ? `${shown} of ${formatNumber(all)}` : '');

function Tiles({ shift: { counts, openChains } }: { shift: Shift }) {
  const tiles: { show: InboxFilter['show']; label: string }[] = [
    { show: 'open', label: openChains ? `open, with ${formatCount(openChains, 'chain')}` : 'open' },
    { show: 'new', label: 'not seen yet' },
    { show: 'mine', label: 'mine' },
    { show: 'escalated', label: 'in progress' },
    { show: 'closed', label: 'closed' },
  ];
  return (
    <div className="tiles" role="group" aria-label="The inbox in numbers">
      {tiles.map(({ show, label }) => (
        <button key={show} onClick={() => showInbox(show, { period: undefined })}>
          <b>{formatNumber(counts[show])}</b> {label}
        </button>
      ))}
    </div>
  );
}

function Devices({ devices }: Pick<Shift, 'devices'>) {
  if (!devices.length) return <p className="muted">No device has grave work open.</p>;
  const shorten = shortenNames(devices.map(({ name }) => name));
  return (
    <table className="summary-table">
      <thead>
        <tr>
          <th>Device</th>
          <th>Why</th>
          <th className="number">Alerts</th>
        </tr>
      </thead>
      <tbody>
        {devices.map(({ name, kind, isController, exposure, alerts }) => (
          <tr key={name}>
            <td className="wide" title={`${name}, ${kind}`}>
              <PivotLink to={{ type: 'device', value: name }} label={shorten(name)} />{' '}
              <span className={isController ? 'problem' : 'muted'}>{kind}</span>
            </td>
            <td>
              <Tag kind={EXPOSURE_TAGS[exposure]}>{exposure}</Tag>
            </td>
            <td className="number">{formatNumber(alerts)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Zones({ zones }: Pick<Shift, 'zones'>) {
  if (!zones.length) return <p className="muted">No zone has grave work open.</p>;
  return (
    <table className="summary-table">
      <thead>
        <tr>
          <th>Zone</th>
          <th className="number">Devices</th>
          <th className="number">In chains</th>
          <th className="number">Controllers</th>
        </tr>
      </thead>
      <tbody>
        {zones.map(({ name, devices, inChains, controllers }) => (
          <tr key={name}>
            <td className="wide" title={name}>
              {name}
            </td>
            <td className="number">{formatNumber(devices)}</td>
            <td className="number problem">{inChains > 0 && formatNumber(inChains)}</td>
            <td className="number problem">{controllers > 0 && formatNumber(controllers)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function NoisiestSignatures({ noisiest }: Pick<Shift, 'noisiest'>) {
  if (!noisiest.length) return <p className="muted">No signature keeps coming outside the chains and rules.</p>;
  return (
    <table className="summary-table">
      <thead>
        <tr>
          <th>Signature</th>
          <th>Most often</th>
          <th className="number">Alerts</th>
          <th className="number">Greyed</th>
          <th>If known</th>
        </tr>
      </thead>
      <tbody>
        {noisiest.map(({ name, busiest, alerts, greyed, chained, node }) => (
          <tr key={name}>
            <td className="wide" title={name}>
              <div className="tagged">
                <button className="link" onClick={() => showAlerts(formatExactTerm('signature', name))}>
                  {name}
                </button>
                {chained > 0 && <Tag kind="medium">also in a chain</Tag>}
              </div>
            </td>
            <td className="ends muted" title={busiest}>
              {busiest}
            </td>
            <td className="number">{formatNumber(alerts)}</td>
            <td className="number">{formatPercentRoundedDown(greyed / alerts)}</td>
            <td>
              <button
                className="rule"
                aria-label={`Rule for ${name}`}
                onClick={() => select({ dialog: { type: 'rule', node } })}
              >
                Rule…
              </button>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The whole case, whatever the time range. */
export function ShiftView() {
  const by = usePreferences(({ name }) => name);
  const shift = useEngineQuery('shift', [by]).data;
  const sensors = useEngineQuery('sensors', []).data;
  if (!shift || !sensors) return null;
  const { counts, work, devices, deviceCount, zones, zoneCount, noisiest } = shift;
  return (
    <div className="dashboard scroll">
      <Tiles shift={shift} />
      <Panel title="To do first" aside={describeShare(work.length, counts.all - counts.closed)}>
        {work.length ? <ItemLinks label="Unfinished work" items={work} /> : <p className="muted">Nothing is open.</p>}
      </Panel>
      <Panel title="Devices at risk" aside={describeShare(devices.length, deviceCount)}>
        <Devices devices={devices} />
      </Panel>
      <Panel title="Zones at risk" aside={describeShare(zones.length, zoneCount)}>
        <Zones zones={zones} />
      </Panel>
      <Panel title="Noisiest signatures" aside="outside chains and rules">
        <NoisiestSignatures noisiest={noisiest} />
      </Panel>
      <Panel title="Sensors" aside="the longest silent first">
        <SensorWarnings />
        <SensorHealth sensors={sensors} />
      </Panel>
    </div>
  );
}
