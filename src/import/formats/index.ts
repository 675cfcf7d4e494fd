import { keyOf } from '../../model/names';
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import type { Layout } from '../layouts/layout';
import { foldedBursts } from './bursts';
import { cefAlerts } from './cef';
import { defender } from './defender';
import { ecs } from './ecs';
import { fastLogAlerts } from './fast-log';
import { greychainCsv, greychainPredictions } from './greychain';
import { leefAlerts } from './leef';
import { nozomi } from './nozomi';
import { ocsf } from './ocsf';
import { sentinel } from './sentinel';
import { snort } from './snort';
import { splunk } from './splunk';
import { suricata } from './suricata';
import { wazuh } from './wazuh';
import { zeek } from './zeek';

/** The first that matches is used, so a SIEM that wraps other tools' alerts comes before them. */
const ALERT_FORMATS: AlertFormat[] = [
  cefAlerts,
  leefAlerts,
  fastLogAlerts,
  foldedBursts,
  greychainCsv,
  greychainPredictions,
  wazuh,
  splunk,
  sentinel,
  defender,
  ocsf,
  ecs,
  nozomi,
  suricata,
  zeek,
  snort,
];

/** A test of whether the file shows all of some space-separated fields. */
export function fieldTest(layout: Layout): (fields: string) => boolean {
  const present = new Set(layout.fields.map(keyOf));
  return (fields) => names(fields).every((key) => present.has(key));
}

export function alertFormatOf(layout: Layout): AlertFormat | undefined {
  const has = fieldTest(layout);
  return ALERT_FORMATS.find((format) => format.matches(has, layout));
}
