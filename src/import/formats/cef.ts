// ArcSight's Common Event Format, with the keys of Nozomi, Claroty (CTD and xDome) and Radiflow.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { addPairs, splitHeader } from './key-values';
import { syslogHeader } from './syslog';

export const cef: LineSyntax = {
  id: 'cef',
  complaint: 'it is not a whole CEF line',
  parse(line) {
    const start = line.search(/CEF: ?\d+\|/);
    const parts = start < 0 ? undefined : splitHeader(line.slice(start), 7);
    if (!parts) return undefined;
    const [, vendor, product, , eventClass, name, severity, extension] = parts;
    // Not spread: keys are added far more slowly to an object that was made that way.
    const { syslogTime, syslogHost } = syslogHeader(line.slice(0, start));
    return addPairs({ syslogTime, syslogHost, vendor, product, eventClass, name, severity }, extension);
  },
};

export const cefAlerts: AlertFormat = {
  id: 'cef',
  matches: (_, layout) => layout.id === cef.id,
  keys: {
    time: names('start rt end CtdTimeGenerated event_timestamp change_timestamp alert_timestamp timestamp syslogTime'),
    // xDome's `name` is a sentence about one event, or only the kind of message.
    signature: names('signature_name alert_type_name alert_name event_type change_type name eventClass'),
    source: names('src CtdSourceIp src_ip c6a2 smac CtdSourceMac SrcMac'),
    sourceName: names('shost CtdSourceHost'),
    target: names('dst CtdDestinationIp dst_ip c6a3 dmac CtdDestinationMac DstMac'),
    targetName: names('dhost CtdDestinationHost'),
    host: names('device_ip_list dvc device_mac_list'),
    hostName: names('dvchost device_name'),
    port: names('dpt dst_port pt'),
    severity: names('severity'),
    technique: names('mitre_attack_techniques alert_mitre_technique_ids mitre_technique'),
    class: names('cat CtdCategory alert_category'),
    account: names('duser suser usrName accountName user'),
    file: names('fname filePath oldFileName dproc sproc'),
    hash: names('fileHash oldFileHash'),
    domain: names('destinationDnsDomain'),
    url: names('request url'),
  },
  scale: '0-10',
  hostIsSensor: true,
  // Radiflow puts a new device's address in `dvc`, beside its MAC.
  reshaper: () => (record) =>
    record.vendor === 'radiflow' && !record.src ? { dst: record.dvc, ...record, smac: undefined } : record,
};
