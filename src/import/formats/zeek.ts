// https://docs.zeek.org/en/master/logs/weird-and-notice.html
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { showing } from '../shape';

export const zeek: AlertFormat = {
  id: 'zeek-notice',
  matches: showing('ts note'),
  keys: {
    time: names('ts'),
    signature: names('note'),
    // A notice that belongs to no connection, such as a scan, has only `src` and `dst`.
    source: names('id.orig_h src'),
    target: names('id.resp_h dst'),
    port: names('id.resp_p p'),
    hostName: [],
    count: [],
  },
};
