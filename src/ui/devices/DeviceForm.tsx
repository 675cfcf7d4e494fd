import { useState, type SyntheticEvent } from 'react';
import { InputError } from '../../model/errors';
import { CRITICALITIES, type Device } from '../../model/inventory';
import { quoteText } from '../../model/format';
import { DraftInput, DraftSelect } from '../components/DraftInput';
import { readSubmittedForm, parseOptionalNumber } from '../components/form';
import { submitCommand } from '../state/actions';
import { DEVICE_FIELDS, getDeviceDraftKey, listDeviceDraftKeys, type DeviceField } from '../state/draft-keys';
import { dropDrafts, dropDraftsAfter, hasDeviceDrafts, useDraft } from '../state/drafts';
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
  /** As the device is shown, or `NEW_DEVICE`. */
  name: string;
  entry: Device;
  isListed: boolean;
  onDone: () => void;
}

export function DeviceForm({ name, entry: current, isListed, onDone }: Props) {
  // A scan may arrive while the form is open. What it adds is not in the fields, and must not count as taken away.
  const [entry] = useState(current);
  const isNew = !entry.names.length && !entry.addresses.length;
  const sources = useEngineQuery('overview', []).data?.sources ?? [];
  const sites = [...new Set(sources.flatMap(({ options }) => options.site || []))];
  const [shared, setShared] = useDraft(getDeviceDraftKey(name, 'shared'), entry.shared ? 'yes' : 'no');
  const [problem, setProblem] = useState<string>();
  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = readSubmittedForm(event);
    if (isListed && !hasDeviceDrafts(name)) return onDone();
    try {
      const device = readDevice(field, entry);
      if (isNew) await rejectDuplicateDevice(device);
      const submission = submitCommand({ type: 'device', device, before: entry });
      if (!(await dropDraftsAfter(submission, listDeviceDraftKeys(name)))) return;
      onDone();
      await selectDevice(device);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  function cancel(): void {
    dropDrafts(listDeviceDraftKeys(name));
    onDone();
  }
  const bindField = (field: DeviceField, defaultValue?: string) => ({
    name: field,
    draftKey: getDeviceDraftKey(name, field),
    defaultValue,
  });
  const renderTextField = (field: DeviceField, value?: string) => (
    <label>
      {DEVICE_FIELDS[field]}
      <DraftInput {...bindField(field, value)} autoFocus={isNew && field === 'name'} />
    </label>
  );
  return (
    <form className="detail scroll form" onSubmit={(event) => void save(event)}>
      {isNew && <h2>A new device</h2>}
      {renderTextField('name', entry.names[0])}
      {isNew && sites.length > 0 && (
        <label>
          {DEVICE_FIELDS.site}
          <DraftSelect {...bindField('site', sites[0])}>
            {sites.map((site) => (
              <option key={site}>{site}</option>
            ))}
            <option value="">Every site</option>
          </DraftSelect>
        </label>
      )}
      {renderTextField('addresses', entry.addresses.join(', '))}
      {renderTextField('type', entry.type)}
      {renderTextField('os', entry.os)}
      {renderTextField('zone', entry.zone)}
      <div className="row">
        <label>
          {DEVICE_FIELDS.level}
          <DraftInput {...bindField('level', entry.level?.toString())} type="number" min={0} max={5} step={0.5} />
        </label>
        <label>
          {DEVICE_FIELDS.criticality}
          <DraftSelect {...bindField('criticality', entry.criticality)}>
            {['', ...CRITICALITIES].map((word) => (
              <option key={word}>{word}</option>
            ))}
          </DraftSelect>
        </label>
      </div>
      {renderTextField('ports', entry.ports?.join(', '))}
      {renderTextField('cves', entry.cves?.join(', '))}
      <label className="check">
        <input
          name="shared"
          type="checkbox"
          checked={shared === 'yes'}
          onChange={({ target }) => setShared(target.checked ? 'yes' : 'no')}
        />{' '}
        {DEVICE_FIELDS.shared}
      </label>
      {problem && (
        <p role="alert" className="problem">
          {problem}
        </p>
      )}
      <div className="row">
        <button className="primary">Save</button>
        <button type="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
