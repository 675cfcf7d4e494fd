import { best } from '../../table/order';
import { cef } from '../formats/cef';
import { fastLog } from '../formats/fast-log';
import { firepowerLog } from '../formats/firepower';
import { keyValueLog } from '../formats/key-values';
import { leef } from '../formats/leef';
import { panOsLog } from '../formats/palo-alto';
import { syslogJson } from '../formats/syslog';
import { splitRow } from '../split/csv';
import type { Head, Layout } from './layout';
import { lineLayout, type LineSyntax } from './lines';
import { namesColumns, SEPARATORS } from './header';

/** The first that fits is used, so the loosest comes last. */
export const LOG_SYNTAXES: LineSyntax[] = [syslogJson, cef, leef, fastLog, firepowerLog, panOsLog, keyValueLog];

export function logLayout(head: Head): Layout | undefined {
  const lines = head.lines.slice(0, 50);
  // An alert's text may quote another syntax, so the one that most lines have wins.
  const syntaxes = lines.map((line) => LOG_SYNTAXES.find((candidate) => candidate.parse(line)));
  const linesIn = (syntax: LineSyntax): number => syntaxes.filter((other) => other === syntax).length;
  const syntax =
    best(
      LOG_SYNTAXES.filter((candidate) => candidate !== keyValueLog && linesIn(candidate)),
      linesIn,
    ) ?? keyValueLog;
  if (syntax === keyValueLog && linesIn(syntax) <= lines.length / 2) return undefined;
  const first = syntaxes.indexOf(syntax);
  return lines.slice(0, first).some((line) => isHeaderOf(line, lines[first])) ? undefined : lineLayout(head, syntax);
}

/** A table may quote log lines in a cell. Its header then comes before the first of them. */
function isHeaderOf(line: string, row: string): boolean {
  if (namesColumns(line.split(/[,;\t|]/)) > 1) return true;
  return SEPARATORS.some((separator) => {
    const [names = [], cells = []] = [line, row].map((text) => splitRow(text, separator.charCodeAt(0)));
    return names.length > 1 && names.length === cells.length && !names.some((name) => /[=:]/.test(name));
  });
}
