import { useRef, type RefObject, type SyntheticEvent } from 'react';
import { NOTICE_QUESTIONS, NOTICE_TIMES } from '../../model/nis2';
import type { NoticeAnswers, NoticeQuestion, NoticeTime } from '../../model/nis2';
import { closeDialog, Dialog } from '../parts/Dialog';
import { fieldsOf } from '../parts/form';
import { useClock } from '../parts/time';
import { record } from '../state/actions';
import { useAnswer } from '../state/engine';
import { ContainFirst } from './ContainFirst';
import { Deadlines } from './Deadlines';

const SHOWN_MEASURES = 12;
const QUESTIONS = Object.keys(NOTICE_QUESTIONS) as NoticeQuestion[];
const TIMES = Object.keys(NOTICE_TIMES) as NoticeTime[];

interface NoticeFormProps {
  story: string;
  notice: NoticeAnswers;
  ref: RefObject<HTMLFormElement | null>;
}

function NoticeForm({ story, notice, ref }: NoticeFormProps) {
  const clock = useClock();
  const toField = (time?: number): string | undefined =>
    time === undefined ? undefined : clock.full(time).slice(0, 16).replace(' ', 'T');

  function save(event: SyntheticEvent<HTMLFormElement>): void {
    const field = fieldsOf(event);
    const answers: NoticeAnswers = {};
    for (const question of QUESTIONS) answers[question] = field(question);
    for (const key of TIMES) {
      const typed = field(key);
      // The field has no seconds, so an untouched time is not read back from it.
      if (typed === toField(notice[key])) answers[key] = notice[key];
      else if (typed) answers[key] = clock.parse(typed);
    }
    if ([...QUESTIONS, ...TIMES].some((key) => answers[key] !== notice[key]))
      void record({ type: 'notice', story, answers });
  }

  return (
    <form ref={ref} className="form" aria-label="NIS2 notice" noValidate onSubmit={save}>
      <h3>NIS2 Article 23, if the incident is significant</h3>
      <Deadlines notice={notice} />
      <div className="notice-times">
        {TIMES.map((key) => (
          <label key={key}>
            {NOTICE_TIMES[key]} ({clock.zone})
            <input key={notice[key]} type="datetime-local" name={key} defaultValue={toField(notice[key])} />
          </label>
        ))}
      </div>
      {QUESTIONS.map((question) => (
        <label key={question}>
          {NOTICE_QUESTIONS[question]}
          <input name={question} defaultValue={notice[question]} />
        </label>
      ))}
      <p>
        <button className="primary">Save</button>{' '}
        <span className="muted">Export gives the draft, with what the alerts show.</span>
      </p>
    </form>
  );
}

function Response({ story, title }: { story: string; title: string }) {
  const notice = useAnswer('response', [story, 0]).data?.notice;
  const form = useRef<HTMLFormElement>(null);
  function saveAndClose(): void {
    form.current?.requestSubmit();
    closeDialog();
  }
  return (
    <Dialog title={`Respond: ${title}`} size="wide" onClose={saveAndClose}>
      <div className="response">
        <div>
          <ContainFirst story={story} shown={SHOWN_MEASURES} />
        </div>
        {notice && <NoticeForm ref={form} story={story} notice={notice} />}
      </div>
    </Dialog>
  );
}

export function ResponseDialog({ story: id }: { story: string }) {
  const story = useAnswer('story', [id]).data;
  return story ? <Response story={id} title={story.title} /> : null;
}
