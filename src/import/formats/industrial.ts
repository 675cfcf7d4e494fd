// The keys that industrial monitoring tools add to CEF.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';

/** Continuous Threat Detection and xDome. */
export const claroty: AlertFormat = {
  id: 'claroty',
  matches: ({ says }) => says('vendor', /^(?:claroty|medigate)/i),
  keys: {
    time: names('start rt CtdTimeGenerated event_timestamp change_timestamp alert_timestamp timestamp'),
    // xDome's `name` is a sentence about one event, or only the kind of message.
    signature: names('signature_name alert_type_name alert_name event_type change_type'),
    source: names('src CtdSourceIp src_ip CtdSourceMac src_mac'),
    sourceName: names('CtdSourceHost'),
    target: names('dst CtdDestinationIp dst_ip CtdDestinationMac dst_mac'),
    targetName: names('CtdDestinationHost'),
    host: names('device_ip_list dvc device_mac_list'),
    hostName: names('dvchost device_name'),
    sourcePort: names('src_port'),
    port: names('dst_port'),
    technique: names('alert_mitre_technique_ids mitre_technique'),
    class: names('CtdCategory alert_category'),
    domain: names('domain'),
  },
};

export const radiflow: AlertFormat = {
  id: 'radiflow',
  matches: ({ says }) => says('vendor', /^radiflow/i),
  // A new device's address is in `dvc`.
  keys: { target: names('dst dvc DstMac'), host: names('SrcMac'), port: names('pt') },
};
