import { InputError } from '../../model/errors';
import type { FileHead } from './layout';

/** What tools write by default beside a format that is read. Each would else be refused as a table of one column. */
const UNREAD_FORMATS: [firstLines: RegExp, advice: string][] = [
  [
    /^\[\*\*\] \[\d+:\d+:\d+\] .*\[\*\*\]\n(?:\[|\d\d\/)/,
    'it is Snort’s full alert log; use its fast, CSV or JSON output, as with “snort -A fast”',
  ],
  [/^\*\* Alert \d+\.\d+:/, 'it is Wazuh’s or OSSEC’s alerts.log; use the alerts.json beside it'],
  [
    /^(?:Starting Nmap \d|# Nmap \d|Nmap scan report for )/,
    'it is nmap’s text output; save the scan as XML, with “-oX”',
  ],
];

export function refuseUnreadFormats({ lines }: FileHead): void {
  const start = lines.slice(0, 2).join('\n');
  const advice = UNREAD_FORMATS.find(([firstLines]) => firstLines.test(start))?.[1];
  if (advice) throw new InputError(advice);
}
