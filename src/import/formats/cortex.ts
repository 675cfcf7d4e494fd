// The alerts that Cortex XDR forwards as CEF.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { toCefKeys } from './cef';

/** Its source is the machine that the agent is on. Its `dvchost` is that machine's domain, such as `WORKGROUP`. */
export const cortexCefFormat: AlertFormat = {
  id: 'cortex-xdr',
  matches: ({ isFrom }) => isFrom('product', /^cortex (?:xdr|xsiam)/i),
  open: true,
  keys: { subkind: toKeys('eventClass'), host: toCefKeys('src'), hostName: toCefKeys('shost') },
  // It is the alert's page in the console.
  reusedKeys: toCefKeys('request'),
  skipIf: /^(?:Management Audit Logs|Agent Audit (?:Logs|Reports))$/,
  hostIsSensor: false,
};
