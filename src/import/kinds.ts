import { InputError } from '../model/errors';
import { keyOf } from '../model/names';
import type { ColumnChoice, Content } from '../model/source';
import type { AlertFormat } from './alerts/format';
import { PLAIN_KEYS } from './alerts/names';
import { fieldTest } from './formats';
import { INVENTORY_FORMATS, type InventoryFormat } from './inventory/formats';
import { FACT_KEYS, type Fact } from './inventory/names';
import type { Layout } from './layouts/layout';
import { isMatrix } from './matrix';
import { isNumeric, labelIn, mostly, readingsIn, showsNormal, valuesIn } from './telemetry/roles';

type Recognised =
  | { holds: 'alerts'; format?: AlertFormat }
  | { holds: 'inventory'; format?: InventoryFormat }
  | { holds: 'matrix' | 'telemetry'; format?: undefined };

const TABULAR = ['csv', 'json', 'jsonl', 'arff'];
const DEVICE_FACTS: Fact[] = ['os', 'zone', 'ports', 'network', 'until'];

/** Tells alerts, inventories, matrices and telemetry apart by their content, or checks what the analyst said a file holds. */
export function contentOf(
  layout: Layout,
  stated: Content | undefined,
  alertFormat: AlertFormat | undefined,
  columns: ColumnChoice,
): Recognised {
  const present = new Set(layout.fields.map(keyOf));
  const shows = (fact: Fact): boolean => FACT_KEYS[fact].some((key) => present.has(key));
  const has = fieldTest(layout);
  const format = INVENTORY_FORMATS.find(({ fields }) => has(fields));
  const namesDevices = format !== undefined || shows('name') || shows('address') || shows('network');
  const isScanReport = !alertFormat && !TABULAR.includes(layout.id);

  // Both kinds can have a name, an address and a date, so the other columns decide.
  const hasEnds = !!(columns.source ?? columns.sourceName ?? columns.target ?? columns.targetName);
  const isLease = shows('until') && namesDevices && !columns.severity;
  const plainly = (role: 'time' | 'signature'): boolean => PLAIN_KEYS[role].some((key) => present.has(key));
  const describesDevices = DEVICE_FACTS.some(shows) || (shows('type') && shows('name') && !plainly('time'));
  const likeAlerts =
    plainly('signature') ||
    (hasEnds && !isLease) ||
    (columns.signature &&
      (columns.time ?? columns.date) &&
      !describesDevices &&
      (plainly('time') || !shows('name') || !!columns.hostName));

  const isTimed = plainly('time') || labelIn(layout) !== undefined;

  const recognise = (): Content => {
    if (isScanReport || (format && !alertFormat)) return 'inventory';
    const isMeasured =
      !alertFormat && !plainly('signature') && (isTimed || !describesDevices) && isTelemetry(layout, columns);
    // Both can be full of numbers from 0 to 1, but a matrix has threats in its first column and no time or label.
    const mayBeMatrix =
      !isMeasured || !(isTimed || mostly(valuesIn(layout, layout.fields[0]), (value) => /^[\d\W]+$/.test(value)));
    if (!alertFormat && mayBeMatrix && isMatrix(layout)) return 'matrix';
    if (isMeasured) return 'telemetry';
    return alertFormat || likeAlerts || !namesDevices ? 'alerts' : 'inventory';
  };
  const holds = stated ?? recognise();
  if (holds === 'telemetry') return { holds };
  if (holds === 'detector') throw new InputError('it is not a detector that Greychain has saved');
  if (holds === 'inventory' && !namesDevices && !isScanReport) {
    throw new InputError('no column is known to hold a device’s name or address; call one “name” or “ip”');
  }
  if (holds === 'matrix' && !isMatrix(layout)) {
    throw new InputError('it is not a matrix: a column of threats, then High, Medium or Low under each device');
  }
  if (holds === 'alerts' && !alertFormat && layout.fields.length < 3) {
    throw new InputError('it is not a table of alerts, an inventory, a matrix or a log in a known format');
  }
  return holds === 'matrix' ? { holds } : holds === 'inventory' ? { holds, format } : { holds, format: alertFormat };
}

/** Numbers that alerts have too. */
const NO_MEASURE = /port|(?:id|no|pid|rev|ttl|year|level|priority|severity|score|count|time|stamp)$|^(?:ts|column\d+)$/;

/** Telemetry is mostly measurements, or has records that are labelled normal. Alerts have words for what happened. */
function isTelemetry(layout: Layout, columns: ColumnChoice): boolean {
  const label = labelIn(layout);
  if (
    layout.id === 'arff' ||
    (readingsIn(layout.fields).tag && !columns.severity) ||
    (label && !columns.severity && showsNormal(layout, label))
  )
    return true;
  const holding = (test: (value: string) => boolean) =>
    layout.fields.filter((field) => mostly(valuesIn(layout, field), test));
  const measures = holding(isNumeric).filter((field) => !NO_MEASURE.test(keyOf(field))).length;
  const hasWords = columns.signature !== undefined || holding((value) => /\p{L}{3} \p{L}{3}/u.test(value)).length > 0;
  if (layout.unnamed || columns.severity) return false;
  return hasWords ? measures >= Math.max(4, layout.fields.length / 2) : measures >= 2;
}
