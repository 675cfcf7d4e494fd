// The early warning and the notification of Article 23(4) of Directive (EU) 2022/2555, as text for a national portal.
import { listDeadlines, NOTICE_QUESTIONS, type Deadline, type NoticeQuestion } from '../model/nis2';
import { isDismissed, type Incident } from '../model/response';
import { formatUtcTime } from '../model/time';
import { getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { describeExtent, describeProcessRisk, describeCompletion, listIndicators, truncateLines } from './outline';
import { createDefanger, formatSections } from './plain-text';

export const TO_FILL_IN = '[to fill in]';
export const NIS2_CAUTION =
  'Whether the incident is significant, and so must be reported, is for your organisation to decide. National law may ask for more, or sooner.';
const MAX_LINES = 50;

export interface Nis2Section {
  heading: string;
  fields: { label: string; value?: string; hint?: string }[];
}

function describeDue({ hours, due, sent }: Deadline): Nis2Section['fields'] {
  const limit = `within ${hours} hours of becoming aware`;
  return [
    {
      label: 'Due',
      value: `Without undue delay, and ${limit}${due === undefined ? '' : `: by ${formatUtcTime(due)}`}`,
    },
    ...(sent === undefined ? [] : [{ label: 'Sent', value: formatUtcTime(sent) }]),
  ];
}

/** A field has a value only if the alerts show it or the analyst has given it. What the alerts suggest is a hint. */
export function draftNis2Notice(incident: Incident): Nis2Section[] {
  const { notice, measures } = incident;
  const [warning, notification] = listDeadlines(notice);
  const toField = (question: NoticeQuestion, hint?: string) => ({
    label: NOTICE_QUESTIONS[question],
    value: notice[question],
    hint,
  });
  const taken = measures
    .filter(({ done }) => done)
    .map((measure) => `${measure.title}: ${describeCompletion(measure)}`);
  const indicators = listIndicators(incident, MAX_LINES);
  const firstAlert =
    incident.nodes.find((node) => node.state !== 'recovered' && !isDismissed(node))?.start ?? incident.start;
  return [
    {
      heading: 'Early warning, Article 23(4)(a)',
      fields: [
        ...describeDue(warning),
        toField('organisation'),
        toField('contact'),
        { label: 'Became aware', value: notice.aware === undefined ? undefined : formatUtcTime(notice.aware) },
        { label: 'First alert', value: formatUtcTime(firstAlert) },
        { label: 'Latest alert', value: formatUtcTime(incident.end) },
        { label: 'What happened', value: incident.account },
        toField('significance'),
        toField(
          'malicious',
          incident.judgement?.verdict === 'true-positive' ? 'An analyst has confirmed an attack.' : '',
        ),
        toField('crossBorder'),
      ],
    },
    {
      heading: 'Incident notification, Article 23(4)(b)',
      fields: [
        ...describeDue(notification),
        toField('severity', `From the alerts alone it is ${incident.severity}.`),
        toField('impact', describeProcessRisk(incident)),
        { label: 'Affected systems', value: describeExtent(incident) },
        { label: 'Indicators of compromise', value: indicators.join('; ') || 'None are known from the alerts.' },
        { label: 'Measures taken', value: truncateLines(taken, MAX_LINES).join(' ') || undefined },
        { label: 'Final report', value: 'Due one month after this notification, under Article 23(4)(d).' },
      ],
    },
  ];
}

function writeNis2Notice(input: ExportInput): string[] {
  const incident = getOnlyIncident(input);
  const head = [`NIS2 Article 23, draft: ${incident.title}`, `Times are in ${input.clock.zone}. ${NIS2_CAUTION}`];
  const sections = draftNis2Notice(incident).map(({ heading, fields }) => ({
    heading,
    lines: fields.map(
      ({ label, value, hint }) => `${label.replace(/[^?]$/, '$&:')} ${value ?? `${TO_FILL_IN} ${hint ?? ''}`.trim()}`,
    ),
  }));
  return formatSections(head, sections, createDefanger(incident, input.clock));
}

export const nis2Exporter: Exporter = {
  id: 'nis2',
  label: 'NIS2 notice, as a draft',
  extension: 'nis2.txt',
  type: 'text/plain',
  takes: 'top',
  single: true,
  write: writeNis2Notice,
};
