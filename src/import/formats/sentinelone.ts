// SentinelOne's threats, as its API gives them.
// https://usea1-partners.sentinelone.net/api-doc/overview (behind a customer’s login)
import type { AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';
import { matchAnyFields } from '../shape';

const toThreatKeys = (list: string): string[] => toNestedKeys('threatInfo', list);

export const sentinelOneFormat: AlertFormat = {
  id: 'sentinelone',
  matches: matchAnyFields('threatInfo.threatName'),
  keys: {
    time: toThreatKeys('identifiedAt createdAt'),
    // It is mostly a file's name. The class and the techniques say what the file is.
    signature: toThreatKeys('threatName'),
    host: toKeys('agentDetectionInfo.agentIpV4'),
    hostName: toKeys('agentRealtimeInfo.agentComputerName'),
    technique: toKeys('indicators.tactics.techniques.name'),
    class: toThreatKeys('classification'),
    account: toThreatKeys('processUser'),
    file: toThreatKeys('filePath originatorProcess'),
    hash: toThreatKeys('sha256 sha1 md5'),
  },
  hostIsSensor: false,
};
