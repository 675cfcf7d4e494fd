// https://feeds.dshield.org/block.txt
import type { IndicatorListFormat } from './format';
import { stripComment } from './parse';
import { createLineReader } from './text';

const TITLE = /^#.*DShield\.org Recommended Block List/i;
const HEADER = /^Start\b/;
/** After its first and last address, a row names the network's provider, whose mailbox is no indicator. */
const ROW = /^([\d.]+)\s+([\d.]+)\s.*/;

const findRange = (line: string): string => (HEADER.test(line) ? '' : stripComment(line).replace(ROW, '$1-$2'));

export const detectDshieldList: IndicatorListFormat = (head) =>
  head.lines.slice(0, 5).some((line) => TITLE.test(line))
    ? { format: 'dshield', isList: 'yes', read: createLineReader(head, findRange) }
    : undefined;
