import { useState, type SyntheticEvent } from 'react';
import { cvesIn } from '../../catalog/cves';
import { canonicalAddress } from '../../model/address';
import { CRITICALITIES, deviceName, type Device } from '../../model/inventory';
import { quoted } from '../../model/words';
import { fieldsOf, numberOf } from '../parts/form';
import { record } from '../state/actions';
import { select } from '../state/selection';

export function DeviceForm({ entry, onDone }: { entry: Device; onDone: () => void }) {
  const [problem, setProblem] = useState<string>();
  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = fieldsOf(event);
    const typed =
      field('addresses')
        ?.split(/[\s,;]+/)
        .filter(Boolean) ?? [];
    const wrong = typed.find((text) => !canonicalAddress(text));
    if (wrong) return setProblem(`${quoted(wrong)} is not an address.`);
    const device: Device = {
      site: entry.site,
      // The old names stay, since files and alerts still use them.
      names: [...new Set([field('name') ?? [], entry.names].flat())],
      addresses: typed.flatMap((text) => canonicalAddress(text) ?? []),
      type: field('type'),
      os: field('os'),
      zone: field('zone'),
      level: numberOf(field('level')),
      criticality: CRITICALITIES.find((word) => word === field('criticality')),
      ports: field('ports')?.match(/\d+/g)?.map(Number),
      cves: cvesIn(field('cves') ?? ''),
      shared: field('shared') ? true : undefined,
    };
    if (!deviceName(device)) return setProblem('A device needs a name or an address.');
    if (!(await record({ type: 'device', device }))) return;
    select({ device: deviceName(device) });
    onDone();
  }
  const text = (name: string, label: string, value?: string) => (
    <label>
      {label}
      <input name={name} defaultValue={value} />
    </label>
  );
  return (
    <form className="detail scroll form" onSubmit={(event) => void save(event)}>
      {text('name', 'Name', entry.names[0])}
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
