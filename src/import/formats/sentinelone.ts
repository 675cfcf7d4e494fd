// SentinelOne's threats, as its API gives them.
// https://usea1-partners.sentinelone.net/api-doc/overview (behind a customer’s login)
import type { AlertFormat } from '../alerts/format';
import { names, under } from '../fields';
import { showing } from '../shape';

const threat = (list: string): string[] => under('threatInfo', list);

export const sentinelOne: AlertFormat = {
  id: 'sentinelone',
  matches: showing('threatInfo.threatName'),
  keys: {
    time: threat('identifiedAt createdAt'),
    // It is mostly a file's name. The class and the techniques say what the file is.
    signature: threat('threatName'),
    host: names('agentDetectionInfo.agentIpV4'),
    hostName: names('agentRealtimeInfo.agentComputerName'),
    technique: names('indicators.tactics.techniques.name'),
    class: threat('classification'),
    account: threat('processUser'),
    file: threat('filePath originatorProcess'),
    hash: threat('sha256 sha1 md5'),
  },
};
