import { useState, type SyntheticEvent } from 'react';
import { InputError } from '../../model/errors';
import { CRITICALITIES, type Device } from '../../model/inventory';
import { quoteText } from '../../model/format';
import { readSubmittedForm, parseOptionalNumber } from '../components/form';
import { submitCommand } from '../state/actions';
import { queryEngine, useEngineQuery } from '../state/engine';
import { select } from '../state/selection';
import { parseAddressesField, parseCvesField, parsePortsField } from './parse-lists';

function readDevice(field: ReturnType<typeof readSubmittedForm>, before: Device): Device {
  const name = field('name');
  const addresses = parseAddressesField(field('addresses'));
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
    level: parseOptionalNumber(field('level')),
    criticality: CRITICALITIES.find((word) => word === field('criticality')),
    ports: parsePortsField(field('ports')),
    cves: parseCvesField(field('cves')),
    shared: field('shared') ? true : undefined,
  };
}

async function selectDevice({ site, names, addresses }: Device): Promise<void> {
  const name = await queryEngine('deviceName', { site, ids: [...names, ...addresses] });
  if (name !== null) select({ device: name });
}

/** A new entry with a listed name or address would silently become an edit of that device. */
async function rejectDuplicateDevice({ site, names, addresses }: Device): Promise<void> {
  for (const id of [...names, ...addresses]) {
    const { rows } = await queryEngine('devices', 'listed', `=${id}`, { from: 0, count: 100 });
    const other = rows.find(({ entry }) => !site || !entry.site || entry.site === site);
    if (other)
      throw new InputError(`The inventory already lists ${quoteText(id)}, as ${other.name}. Edit that device.`);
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
  const sources = useEngineQuery('overview', []).data?.sources ?? [];
  const sites = [...new Set(sources.flatMap(({ options }) => options.site || []))];
  const [isTouched, setTouched] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = readSubmittedForm(event);
    if (isListed && !isTouched) return onDone();
    try {
      const device = readDevice(field, entry);
      if (isNew) await rejectDuplicateDevice(device);
      if (!(await submitCommand({ type: 'device', device, before: entry }))) return;
      onDone();
      await selectDevice(device);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  const renderTextField = (name: string, label: string, value?: string) => (
    <label>
      {label}
      <input name={name} defaultValue={value} autoFocus={isNew && name === 'name'} />
    </label>
  );
  return (
    <form className="detail scroll form" onChange={() => setTouched(true)} onSubmit={(event) => void save(event)}>
      {isNew && <h2>A new device</h2>}
      {renderTextField('name', 'Name', entry.names[0])}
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
      {renderTextField('addresses', 'Addresses', entry.addresses.join(', '))}
      {renderTextField('type', 'Type, such as PLC or HMI', entry.type)}
      {renderTextField('os', 'Operating system', entry.os)}
      {renderTextField('zone', 'Zone', entry.zone)}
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
      {renderTextField('ports', 'Open ports', entry.ports?.join(', '))}
      {renderTextField('cves', 'CVEs', entry.cves?.join(', '))}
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
