// The reports that Article 23(4) of Directive (EU) 2022/2555 asks for after a significant incident.
import { HOUR } from './time';

/** What no alert can show. Each is asked in the page, and left blank in an export until it is answered. */
export const NOTICE_QUESTIONS = {
  organisation: 'Reporting entity and sector',
  contact: 'Contact person',
  significance: 'Why it is significant (disruption, financial loss, or damage to others)',
  malicious: 'Is it suspected of being caused by unlawful or malicious acts?',
  crossBorder: 'Could it have a cross-border impact?',
  severity: 'Initial assessment of its severity',
  impact: 'Initial assessment of its impact on services',
} as const;
export type NoticeQuestion = keyof typeof NOTICE_QUESTIONS;

export const NOTICE_TIMES = {
  aware: 'Became aware',
  warned: 'Early warning sent',
  notified: 'Notification sent',
} as const;
export type NoticeTime = keyof typeof NOTICE_TIMES;

export type NoticeAnswers = Partial<Record<NoticeQuestion, string> & Record<NoticeTime, number>>;

export type NoticeField = keyof NoticeAnswers;
export const NOTICE_FIELDS = Object.keys({ ...NOTICE_QUESTIONS, ...NOTICE_TIMES }) as NoticeField[];

export interface Deadline {
  name: string;
  hours: number;
  /** Missing until someone has become aware. */
  due?: number;
  sent?: number;
}

export function listDeadlines({ aware, warned, notified }: NoticeAnswers): [warning: Deadline, notification: Deadline] {
  const after = (hours: number) => ({ hours, due: aware === undefined ? undefined : aware + hours * HOUR });
  return [
    { name: 'Early warning', ...after(24), sent: warned },
    { name: 'Incident notification', ...after(72), sent: notified },
  ];
}
