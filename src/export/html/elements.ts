import { splitAtTimes, type Clock } from '../../model/clock';
import { isDismissed, type Incident } from '../../model/response';
import { capitalise, formatList, formatNumber, quoteText } from '../../model/format';
import { markup, type Markup } from '../markup';
import { describeEvidence, type TimelineRow } from '../timeline';

export const formatMinute = (clock: Clock, time: number): string => clock.formatFull(time).slice(0, 16);

/** The engine's text, with its times in site time. */
export const renderSentence = (text: string, clock: Clock): Markup =>
  markup`${splitAtTimes(clock.localiseTimes(text)).map((part, i) => (i % 2 ? markup`<span class="time">${part}</span>` : part))}`;

export const renderSeverity = ({ severity }: Incident): Markup =>
  markup`<span class="severity ${severity}">${capitalise(severity)}</span>`;

export const renderTable = (headings: string[], rows: Markup[]): Markup =>
  markup`<table><thead><tr>${headings.map((heading) => markup`<th>${heading}`)}</thead><tbody>\n${rows}</tbody></table>\n`;

export const renderOmittedNote = (count: number, where: string): Markup | false =>
  count > 0 && markup`<p class="muted">${formatNumber(count)} more ${count === 1 ? 'is' : 'are'} in ${where}.</p>\n`;

export function renderTimeline(rows: TimelineRow[], clock: Clock): Markup {
  function renderRow(row: TimelineRow): Markup {
    const start = formatMinute(clock, row.start);
    const end = formatMinute(clock, row.end);
    const time = row.isInferred
      ? markup`by ${end}<small>after ${start}</small>`
      : markup`${start}${end !== start && markup`<small>to ${end}</small>`}`;
    const signatures = row.signatures.filter((signature) => signature !== row.what);
    const state = [row.isInferred && 'inferred', isDismissed(row) && 'dismissed'].filter(Boolean).join(' ');
    return markup`<tr class="${state}"><td class="tight">${time}
<td><b>${row.what}</b> ${row.where}${signatures.length > 0 && markup`<small>${formatList(signatures.map(quoteText))}</small>`}
<td class="tight">${describeEvidence(row)}\n`;
  }
  return renderTable(['Time', 'What happened', 'Evidence'], rows.map(renderRow));
}
