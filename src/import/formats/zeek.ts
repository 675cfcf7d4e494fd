// https://docs.zeek.org/en/master/logs/weird-and-notice.html
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

export const zeekFormat: AlertFormat = {
  id: 'zeek-notice',
  matches: matchAnyFields('ts note'),
  keys: {
    time: toKeys('ts'),
    signature: toKeys('note'),
    // A notice that belongs to no connection, such as a scan, has only `src` and `dst`.
    source: toKeys('id.orig_h src'),
    target: toKeys('id.resp_h dst'),
    port: toKeys('id.resp_p p'),
    hostName: [],
    count: [],
  },
};
