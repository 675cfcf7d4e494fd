import { useState, type SyntheticEvent } from 'react';
import { InputError } from '../../model/errors';
import { CRITICALITIES, deviceName, type Device } from '../../model/inventory';
import { quoted } from '../../model/words';
import { fieldsOf, numberOf } from '../parts/form';
import { record } from '../state/actions';
import { ask, useAnswer } from '../state/engine';
import { select } from '../state/selection';
import { readAddresses, readCves, readPorts } from './typed-lists';

function readDevice(field: ReturnType<typeof fieldsOf>, before: Device): Device {
  const name = field('name');
  const addresses = readAddresses(field('addresses'));
  if (!name && before.names.length) throw new InputError('A name can be changed, but not taken away.');
  if (!name && !addresses.length) throw new InputError('A device needs a name or an address.');
  return {
    site: field('site') ?? before.site,
    // The old names stay, since files and alerts still use them.
    names: name ? [...new Set([name, ...before.names])] : [],
    addresses,
    type: field('type'),
    os: field('os'),
    zone: field('zone'),
    level: numberOf(field('level')),
    criticality: CRITICALITIES.find((word) => word === field('criticality')),
    ports: readPorts(field('ports')),
    cves: readCves(field('cves')),
    shared: field('shared') ? true : undefined,
  };
}

/** A device that shares its name with another is shown with its site or its address. */
async function showEdited(device: Device): Promise<void> {
  const name = deviceName(device);
  for (const shown of [name, `${name} (${device.site})`, `${name} (${device.addresses[0]})`])
    if (await ask('device', shown)) return select({ device: shown });
}

/** A new entry with a listed name or address would silently become an edit of that device. */
async function refuseNamesake({ site, names, addresses }: Device): Promise<void> {
  for (const id of [...names, ...addresses]) {
    const { rows } = await ask('devices', 'listed', `=${id}`, { from: 0, count: 100 });
    const other = rows.find(({ entry }) => !site || !entry.site || entry.site === site);
    if (other) throw new InputError(`The inventory already lists ${quoted(id)}, as ${other.name}. Edit that device.`);
  }
}

interface Props {
  entry: Device;
  isListed: boolean;
  onDone: () => void;
}

export function DeviceForm({ entry: current, isListed, onDone }: Props) {
  // A scan may arrive while the form is open. What it adds is not in the fields, and must not count as taken away.
  const [entry] = useState(current);
  const isNew = !entry.names.length && !entry.addresses.length;
  const sources = useAnswer('overview', []).data?.sources ?? [];
  const sites = [...new Set(sources.flatMap(({ options }) => options.site || []))];
  const [isTouched, setTouched] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = fieldsOf(event);
    if (isListed && !isTouched) return onDone();
    try {
      const device = readDevice(field, entry);
      if (isNew) await refuseNamesake(device);
      if (!(await record({ type: 'device', device, before: entry }))) return;
      onDone();
      await showEdited(device);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  const text = (name: string, label: string, value?: string) => (
    <label>
      {label}
      <input name={name} defaultValue={value} autoFocus={isNew && name === 'name'} />
    </label>
  );
  return (
    <form className="detail scroll form" onChange={() => setTouched(true)} onSubmit={(event) => void save(event)}>
      {isNew && <h2>A new device</h2>}
      {text('name', 'Name', entry.names[0])}
      {isNew && sites.length > 0 && (
        <label>
          Site
          <select name="site">
            {sites.map((site) => (
              <option key={site}>{site}</option>
            ))}
            <option value="">Every site</option>
          </select>
        </label>
      )}
      {text('addresses', 'Addresses', entry.addresses.join(', '))}
      {text('type', 'Type, such as PLC or HMI', entry.type)}
      {text('os', 'Operating system', entry.os)}
      {text('zone', 'Zone', entry.zone)}
      <div className="row">
        <label>
          Purdue level
          <input name="level" type="number" min={0} max={5} step={0.5} defaultValue={entry.level} />
        </label>
        <label>
          Criticality
          <select name="criticality" defaultValue={entry.criticality}>
            {['', ...CRITICALITIES].map((word) => (
              <option key={word}>{word}</option>
            ))}
          </select>
        </label>
      </div>
      {text('ports', 'Open ports', entry.ports?.join(', '))}
      {text('cves', 'CVEs', entry.cves?.join(', '))}
      <label className="check">
        <input name="shared" type="checkbox" defaultChecked={entry.shared} /> Many machines use this address
      </label>
      {problem && (
        <p role="alert" className="problem">
          {problem}
        </p>
      )}
      <div className="row">
        <button className="primary">Save</button>
        <button type="button" onClick={onDone}>
          Cancel
        </button>
      </div>
    </form>
  );
}
