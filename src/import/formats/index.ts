import type { AlertFormat } from '../alerts/format';
import { flatten, type Fields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { shapeOf, type Shape } from '../shape';
import { foldedBursts } from './bursts';
import { cefAlerts } from './cef';
import { commonSecurityLog } from './common-security-log';
import { falconAlerts, falconStream } from './crowdstrike';
import { defender } from './defender';
import { ecs } from './ecs';
import { fastLogAlerts } from './fast-log';
import { firepower } from './firepower';
import { fortigate } from './fortigate';
import { graph } from './graph';
import { greychainCsv, greychainPredictions } from './greychain';
import { claroty, radiflow } from './industrial';
import { keyValueLog } from './key-values';
import { leefAlerts } from './leef';
import { nozomi } from './nozomi';
import { ocsf } from './ocsf';
import { paloAlto, panOsCef } from './palo-alto';
import { sentinel } from './sentinel';
import { sentinelOne } from './sentinelone';
import { snort } from './snort';
import { sophosCentral, sophosFirewall } from './sophos';
import { splunk, splunkNotables } from './splunk';
import { suricata } from './suricata';
import { syslogJson } from './syslog';
import { chainsaw, hayabusa } from './windows';
import { wazuh } from './wazuh';
import { zeek } from './zeek';

/** Tools that are read by their keys alone, and so also inside a carrier. One that wraps others' alerts comes first. */
export const VENDORS: AlertFormat[] = [
  fastLogAlerts,
  wazuh,
  ocsf,
  ecs,
  panOsCef,
  paloAlto,
  fortigate,
  firepower,
  sophosFirewall,
  sophosCentral,
  falconStream,
  falconAlerts,
  sentinelOne,
  claroty,
  radiflow,
  nozomi,
  suricata,
  zeek,
  snort,
];

/** Standards that many tools write in. */
export const CARRIERS: AlertFormat[] = [cefAlerts, leefAlerts];

const REMEMBERED_SHAPES = 1000;
const vendorsByFields = new Map<string, string>();

/** One syslog server takes many tools' lines, and only their fields tell whose each is. */
function findVendor(record: Fields): string {
  const fields = Object.keys(record).join();
  let vendor = vendorsByFields.get(fields);
  if (vendor === undefined) {
    const flat = flatten(record);
    const shape = shapeOf({ id: '', fields: [...flat.keys()], sample: [flat] });
    vendor = `vendor ${VENDORS.findIndex((format) => format.matches(shape))}`;
    if (vendorsByFields.size >= REMEMBERED_SHAPES) vendorsByFields.clear();
    vendorsByFields.set(fields, vendor);
  }
  return vendor;
}

const mixedLog = ({ id }: LineSyntax): AlertFormat => ({
  id,
  matches: ({ syntax }) => syntax === id,
  variantOf: findVendor,
  open: true,
});

/** The first that matches a file is used. */
const FILE_FORMATS: AlertFormat[] = [
  ...CARRIERS,
  mixedLog(keyValueLog),
  mixedLog(syslogJson),
  foldedBursts,
  greychainCsv,
  greychainPredictions,
  splunkNotables,
  splunk,
  commonSecurityLog,
  sentinel,
  defender,
  graph,
  chainsaw,
  hayabusa,
  ...VENDORS,
];

export const findAlertFormat = (shape: Shape): AlertFormat | undefined =>
  FILE_FORMATS.find((format) => format.matches(shape));
