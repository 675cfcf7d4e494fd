import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

/** The columns that Snort writes by default, without a header. Any other choice needs the analyst's mapping. */
const DEFAULT_COLUMNS: [test: RegExp, columns: string][] = [
  [
    /^[\d/]+-[\d:.]+\n\d+\n\d+\n\d+\n.*\n\w*\n/,
    `timestamp sig_generator sig_id sig_rev msg proto src srcport dst dstport ethsrc ethdst ethlen tcpflags tcpseq
      tcpack tcplen tcpwindow ttl tos id dgmlen iplen icmptype icmpcode icmpid icmpseq`,
  ],
  // pfSense's Snort package
  [
    /^[\d/]+-[\d:.]+\n\d+\n\d+\n\d+\n.*\n\w*\n/,
    'timestamp sig_generator sig_id sig_rev msg proto src srcport dst dstport id class priority action disposition',
  ],
  // Snort 3
  [
    /^[\d/]+-[\d:.]+\n\d+\n\w+\n\w+\n\d+\n\w+\n/,
    'timestamp pkt_num proto pkt_gen pkt_len dir src_ap dst_ap rule action',
  ],
];

export function findSnortColumns(firstRow: string[]): string[] | undefined {
  return DEFAULT_COLUMNS.filter(([test]) => test.test(firstRow.join('\n')))
    .map(([, columns]) => columns.split(/\s+/))
    .find((columns) => columns.length === firstRow.length);
}

export const snortFormat: AlertFormat = {
  id: 'snort',
  matches: (shape) =>
    matchAnyFields('pkt_num', 'dst_ap', 'msg dst_addr rule')(shape) ||
    (shape.syntax === 'csv' && shape.has('msg srcport dstport src dst')),
  keys: {
    time: toKeys('seconds timestamp time'),
    signature: toKeys('msg rule sid sig_id'),
    source: toKeys('src_addr src_ap src eth_src'),
    target: toKeys('dst_addr dst_ap dst eth_dst'),
    class: toKeys('class classification'),
    direction: toKeys('dir'),
    victim: toKeys('target'),
  },
  answerIf: /^S2C$/,
  scale: '4-1',
};
