import type { AlertFormat } from '../alerts/format';
import { flattenRecord, type RecordFields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { createRecordShape, type RecordShape } from '../shape';
import { clusterBurstsFormat } from './bursts';
import { cefFormat } from './cef';
import { commonSecurityLogFormat } from './common-security-log';
import { cortexCefFormat } from './cortex';
import { falconAlertsFormat, falconCefFormat, falconStreamFormat } from './crowdstrike';
import { darktraceAnalystFormat, darktraceCefFormat, darktraceFormat } from './darktrace';
import { defenderFormat } from './defender';
import { dragosCefFormat, dragosFormat } from './dragos';
import { ecsFormat } from './ecs';
import { entraRiskFormat } from './entra';
import { fastLogFormat } from './fast-log';
import { firepowerFormat } from './firepower';
import { fortigateFormat } from './fortigate';
import { microsoftGraphFormat } from './microsoft-graph';
import { greychainCsvFormat, greychainPredictionsFormat } from './greychain';
import { clarotyFormat, cyberVisionFormat, defenderForIotFormat, radiflowFormat, tenableOtFormat } from './industrial';
import { juniperFormat } from './juniper';
import { keyValueSyntax } from './key-values';
import { leefFormat } from './leef';
import { createLogTableFormat } from './log-table';
import { nozomiCefFormat, nozomiFormat } from './nozomi';
import { ocsfFormat } from './ocsf';
import { paloAltoFormat, panOsCefFormat } from './palo-alto';
import { qradarFormat } from './qradar';
import { sentinelFormat } from './sentinel';
import { sentinelOneFormat } from './sentinelone';
import { snortFormat } from './snort';
import { sophosCentralFormat, sophosFirewallFormat } from './sophos';
import { splunkFormat, splunkNotablesFormat, splunkRenamedNotablesFormat } from './splunk';
import { suricataFormat } from './suricata';
import { syslogJsonSyntax } from './syslog';
import { chainsawFormat, hayabusaFormat } from './windows';
import { visionOneFormat } from './vision-one';
import { wazuhFormat } from './wazuh';
import { zeekFormat } from './zeek';

/** Tools that are read by their keys alone, and so also inside a carrier. One that wraps others' alerts comes first. */
export const VENDOR_FORMATS: AlertFormat[] = [
  fastLogFormat,
  wazuhFormat,
  ocsfFormat,
  ecsFormat,
  panOsCefFormat,
  paloAltoFormat,
  fortigateFormat,
  firepowerFormat,
  sophosFirewallFormat,
  sophosCentralFormat,
  falconStreamFormat,
  falconAlertsFormat,
  sentinelOneFormat,
  clarotyFormat,
  radiflowFormat,
  nozomiFormat,
  suricataFormat,
  zeekFormat,
  snortFormat,
  // New ones go last, since live sources store these positions.
  juniperFormat,
  entraRiskFormat,
  darktraceFormat,
  darktraceAnalystFormat,
  darktraceCefFormat,
  dragosFormat,
  dragosCefFormat,
  falconCefFormat,
  nozomiCefFormat,
  cyberVisionFormat,
  defenderForIotFormat,
  tenableOtFormat,
  qradarFormat,
  cortexCefFormat,
];

/** Standards that many tools write in. */
export const CARRIER_FORMATS: AlertFormat[] = [cefFormat, leefFormat];

const MAX_CACHED_SHAPES = 1000;
const vendorsByFields = new Map<string, number>();

/** One syslog server takes many tools' lines, and only their fields tell whose each is. */
function findVendor(record: RecordFields): number {
  const fields = Object.keys(record).join();
  let vendor = vendorsByFields.get(fields);
  if (vendor === undefined) {
    const flat = flattenRecord(record);
    const shape = createRecordShape({ id: '', fields: [...flat.keys()], sample: [flat] });
    vendor = VENDOR_FORMATS.findIndex((format) => format.matches(shape));
    if (vendorsByFields.size >= MAX_CACHED_SHAPES) vendorsByFields.clear();
    vendorsByFields.set(fields, vendor);
  }
  return vendor;
}

const createMixedLogFormat = ({ id }: LineSyntax): AlertFormat => ({
  id,
  matches: ({ syntax }) => syntax === id,
  getVariant: (record) => `vendor ${findVendor(record)}`,
  open: true,
});

/** The first that matches a file is used. */
const FILE_FORMATS: AlertFormat[] = [
  ...CARRIER_FORMATS,
  createMixedLogFormat(keyValueSyntax),
  createMixedLogFormat(syslogJsonSyntax),
  clusterBurstsFormat,
  greychainCsvFormat,
  greychainPredictionsFormat,
  splunkNotablesFormat,
  splunkRenamedNotablesFormat,
  splunkFormat,
  commonSecurityLogFormat,
  sentinelFormat,
  defenderFormat,
  microsoftGraphFormat,
  chainsawFormat,
  hayabusaFormat,
  visionOneFormat,
  ...VENDOR_FORMATS,
  createLogTableFormat(findVendor),
];

export const findAlertFormat = (shape: RecordShape): AlertFormat | undefined =>
  FILE_FORMATS.find((format) => format.matches(shape));
