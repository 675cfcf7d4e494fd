// The keys that industrial monitoring tools add to CEF.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';

/** Continuous Threat Detection and xDome. */
export const clarotyFormat: AlertFormat = {
  id: 'claroty',
  matches: ({ hasValue }) => hasValue('vendor', /^(?:claroty|medigate)/i),
  keys: {
    time: toKeys('start rt CtdTimeGenerated event_timestamp change_timestamp alert_timestamp timestamp'),
    // xDome's `name` is a sentence about one event, or only the kind of message.
    signature: toKeys('signature_name alert_type_name alert_name event_type change_type'),
    source: toKeys('src CtdSourceIp src_ip CtdSourceMac src_mac'),
    sourceName: toKeys('CtdSourceHost'),
    target: toKeys('dst CtdDestinationIp dst_ip CtdDestinationMac dst_mac'),
    targetName: toKeys('CtdDestinationHost'),
    host: toKeys('device_ip_list dvc device_mac_list'),
    hostName: toKeys('dvchost device_name'),
    sourcePort: toKeys('src_port'),
    port: toKeys('dst_port'),
    technique: toKeys('alert_mitre_technique_ids mitre_technique'),
    class: toKeys('CtdCategory alert_category'),
    domain: toKeys('domain'),
  },
};

export const radiflowFormat: AlertFormat = {
  id: 'radiflow',
  matches: ({ hasValue }) => hasValue('vendor', /^radiflow/i),
  // A new device's address is in `dvc`.
  keys: { target: toKeys('dst dvc DstMac'), host: toKeys('SrcMac'), port: toKeys('pt') },
};
