import { maxBy } from '../../table/order';
import type { RecordFields } from '../fields';
import { cefSyntax } from '../formats/cef';
import { fastLogSyntax } from '../formats/fast-log';
import { firepowerSyntax } from '../formats/firepower';
import { keyValueSyntax } from '../formats/key-values';
import { leefSyntax } from '../formats/leef';
import { panOsSyntax } from '../formats/pan-os-syslog';
import { syslogJsonSyntax } from '../formats/syslog';
import { splitRow } from '../split/csv';
import { jsonLinesSyntax } from './json';
import type { FileHead, FileLayout } from './layout';
import { createLineLayout, type LineSyntax } from './lines';
import { countKnownColumns, SEPARATORS } from './header';

/** The first that fits is used, so the loosest comes last. */
const LOG_SYNTAXES: LineSyntax[] = [
  syslogJsonSyntax,
  cefSyntax,
  leefSyntax,
  fastLogSyntax,
  firepowerSyntax,
  panOsSyntax,
  keyValueSyntax,
];

/** A line that a SIEM has kept whole, with the id of its syntax. */
export function parseAnyLine(line: string): RecordFields | undefined {
  for (const syntax of [jsonLinesSyntax, ...LOG_SYNTAXES]) {
    const record = syntax.parse(line);
    if (record) return { ...record, syntax: syntax.id };
  }
  return undefined;
}

export function detectLogLayout(head: FileHead): FileLayout | undefined {
  const lines = head.lines.slice(0, 50);
  // An alert's text may quote another syntax, so the one that most lines have wins.
  const syntaxes = lines.map((line) => LOG_SYNTAXES.find((candidate) => candidate.parse(line)));
  const countLines = (syntax: LineSyntax): number => syntaxes.filter((other) => other === syntax).length;
  const syntax =
    maxBy(
      LOG_SYNTAXES.filter((candidate) => candidate !== keyValueSyntax && countLines(candidate)),
      countLines,
    ) ?? keyValueSyntax;
  if (syntax === keyValueSyntax && countLines(syntax) <= lines.length / 2) return undefined;
  const first = syntaxes.indexOf(syntax);
  return lines.slice(0, first).some((line) => isHeaderForRow(line, lines[first]))
    ? undefined
    : createLineLayout(head, syntax);
}

/** A table may quote log lines in a cell. Its header then comes before the first of them. */
function isHeaderForRow(line: string, row: string): boolean {
  if (countKnownColumns(line.split(/[,;\t|]/)) > 1) return true;
  return SEPARATORS.some((separator) => {
    const [names = [], cells = []] = [line, row].map((text) => splitRow(text, separator.charCodeAt(0)));
    return names.length > 1 && names.length === cells.length && !names.some((name) => /[=:]/.test(name));
  });
}
