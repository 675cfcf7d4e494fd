// Industrial monitoring tools that need no more than a table: the keys that they add to CEF and LEEF, and their APIs'.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { toCefKeys } from './cef';

/** Continuous Threat Detection and xDome. */
export const clarotyFormat: AlertFormat = {
  id: 'claroty',
  matches: ({ isFrom }) => isFrom('vendor', /^(?:claroty|medigate)/i),
  keys: {
    time: toKeys('start rt CtdTimeGenerated event_timestamp change_timestamp alert_timestamp timestamp'),
    // xDome's `name` is a sentence about one event, or only the kind of message.
    signature: toKeys('CtdSignatureName signature_name alert_type_name alert_name event_type change_type'),
    subkind: toKeys('eventClass'),
    source: toKeys('src CtdSourceIp src_ip CtdSourceMac src_mac'),
    sourceName: toKeys('CtdSourceHost'),
    target: toKeys('dst CtdDestinationIp dst_ip CtdDestinationMac dst_mac'),
    targetName: toKeys('CtdDestinationHost'),
    host: toKeys('device_ip_list dvc device_mac_list'),
    hostName: toKeys('dvchost device_name'),
    sourcePort: toKeys('src_port'),
    port: toKeys('dst_port'),
    technique: toKeys('CtdMitreAttackTechniqueIds alert_mitre_technique_ids mitre_technique'),
    class: toKeys('CtdCategory alert_category'),
    domain: toKeys('domain'),
  },
  skipIf: /^(?:ActivityLog|HealthCheck|Insight|Baseline)$/,
};

export const radiflowFormat: AlertFormat = {
  id: 'radiflow',
  matches: ({ isFrom }) => isFrom('vendor', /^radiflow/i),
  // A new device's address is in `dvc`.
  keys: { target: toKeys('dst dvc DstMac'), host: toKeys('SrcMac'), port: toKeys('pt') },
};

export const cyberVisionFormat: AlertFormat = {
  id: 'cyber-vision',
  matches: ({ isFrom }) => isFrom('product', /^cyber ?vision$/i),
  open: true,
  keys: { subkind: toKeys('eventClass') },
  severities: { 0: 'low', 1: 'medium', 2: 'high', 3: 'critical' },
  skipIf: /^alert_cleared$/,
};

/** https://learn.microsoft.com/azure/defender-for-iot/organizations/api/sensor-alert-apis */
export const defenderForIotFormat: AlertFormat = {
  id: 'defender-for-iot',
  matches: ({ has, isFrom }) =>
    isFrom('vendor', /cyberx|defender for iot/i) || has('engine title sourceDeviceAddress|destinationDeviceAddress'),
  keys: {
    signature: toKeys('title'),
    time: toKeys('devTime start time'),
    source: toKeys('sourceDeviceAddress src src_ip src_mac'),
    sourceName: toKeys('srcName'),
    target: toKeys('destinationDeviceAddress dst dst_ip dst_mac'),
    targetName: toKeys('dstName'),
    severity: toKeys('severity'),
  },
  // A warning is its mildest alert.
  severities: { warning: 'low', minor: 'medium' },
};

/** https://docs.tenable.com/quick-reference/ot-security-syslog-integration-guide/Content/StandardCEFKeys.htm */
export const tenableOtFormat: AlertFormat = {
  id: 'tenable-ot',
  matches: ({ has, isFrom }) => isFrom('product', /^(?:tenable[ .]ot|indegy)/i) || has('hitId eventType.type'),
  keys: {
    time: toKeys('time'),
    signature: toKeys('eventType.description eventType.type'),
    source: [...toKeys('srcIP'), ...toCefKeys('src'), ...toKeys('srcMac')],
    sourceName: [...toKeys('srcNames.nodes'), ...toCefKeys('suser')],
    target: [...toKeys('dstIP'), ...toCefKeys('dst'), ...toKeys('dstMac')],
    targetName: [...toKeys('dstNames.nodes'), ...toCefKeys('duser')],
    port: toKeys('port'),
  },
  // Its users are devices, and its host is the product's name.
  reusedKeys: toCefKeys('suser duser dvchost'),
  severities: { 7: 'medium', 9: 'high' },
};
