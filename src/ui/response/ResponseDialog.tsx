import { useRef, type RefObject, type SyntheticEvent } from 'react';
import { NOTICE_FIELDS, NOTICE_QUESTIONS, NOTICE_TIMES } from '../../model/nis2';
import type { NoticeAnswers, NoticeField, NoticeQuestion, NoticeTime } from '../../model/nis2';
import type { InboxItemView } from '../../worker/api';
import { closeDialog, Dialog } from '../components/Dialog';
import { DraftInput } from '../components/DraftInput';
import { readSubmittedForm } from '../components/form';
import { useClock } from '../components/time';
import { formatTimeField } from '../components/time-field';
import { submitCommand } from '../state/actions';
import { dropDrafts, dropDraftsAfter, findItemDraftKey, useDrafts } from '../state/drafts';
import { useEngineQuery } from '../state/engine';
import { notify } from '../state/notices';
import { ContainmentChecklist } from './ContainmentChecklist';
import { Deadlines } from './Deadlines';
import { NoticeTimeField } from './NoticeTimeField';

const SHOWN_MEASURES = 12;
const QUESTIONS = Object.keys(NOTICE_QUESTIONS) as NoticeQuestion[];
const TIMES = Object.keys(NOTICE_TIMES) as NoticeTime[];

interface NoticeFormProps {
  item: InboxItemView;
  notice: NoticeAnswers;
  ref: RefObject<HTMLFormElement | null>;
}

function NoticeForm({ item, notice, ref }: NoticeFormProps) {
  const clock = useClock();
  const drafts = useDrafts((state) => state.drafts);
  const findDraftKey = (field: NoticeField): string => findItemDraftKey(drafts, field, item);

  function save(event: SyntheticEvent<HTMLFormElement>): void {
    const field = readSubmittedForm(event);
    const answers: NoticeAnswers = {};
    for (const question of QUESTIONS) answers[question] = field(question);
    for (const key of TIMES) {
      const typed = field(key);
      // Half a time reads as none, and must not erase the one that was saved.
      const isIncomplete = (event.currentTarget.elements.namedItem(key) as HTMLInputElement).validity.badInput;
      if (isIncomplete)
        notify({ text: `“${NOTICE_TIMES[key]}” was not saved. It needs both a date and a time.`, isProblem: true });
      // The field has no seconds, so an untouched time is not read back from it.
      if (isIncomplete || typed === formatTimeField(clock, notice[key])) answers[key] = notice[key];
      else if (typed) answers[key] = clock.parse(typed);
    }
    const draftKeys = NOTICE_FIELDS.map(findDraftKey);
    if (NOTICE_FIELDS.some((key) => answers[key] !== notice[key]))
      void dropDraftsAfter(submitCommand({ type: 'notice', item: item.id, answers }), draftKeys);
    else dropDrafts(draftKeys);
  }

  return (
    <form ref={ref} className="form" aria-label="NIS2 notice" noValidate onSubmit={save}>
      <h3>NIS2 Article 23, if the incident is significant</h3>
      <Deadlines notice={notice} />
      <div className="notice-times">
        {TIMES.map((key) => (
          <NoticeTimeField key={`${key} ${notice[key]}`} name={key} saved={notice[key]} draftKey={findDraftKey(key)} />
        ))}
      </div>
      {QUESTIONS.map((question) => (
        <label key={question}>
          {NOTICE_QUESTIONS[question]}
          <DraftInput draftKey={findDraftKey(question)} name={question} defaultValue={notice[question]} />
        </label>
      ))}
      <p>
        <button
          className="primary"
          onClick={(event) => event.currentTarget.form?.reportValidity() || event.preventDefault()}
        >
          Save
        </button>{' '}
        <span className="muted">Export gives the draft, with what the alerts show.</span>
      </p>
    </form>
  );
}

function ResponseDialogBody({ itemId, item }: { itemId: string; item: InboxItemView }) {
  const notice = useEngineQuery('response', [itemId, SHOWN_MEASURES]).data?.notice;
  const form = useRef<HTMLFormElement>(null);
  function saveAndClose(): void {
    form.current?.requestSubmit();
    closeDialog();
  }
  // It opens with its measures, so that the first of them gets the focus.
  if (!notice) return null;
  return (
    <Dialog title={`Respond: ${item.title}`} size="wide" onClose={saveAndClose}>
      <div className="response">
        <div>
          <ContainmentChecklist itemId={itemId} shown={SHOWN_MEASURES} />
        </div>
        <NoticeForm ref={form} item={item} notice={notice} />
      </div>
    </Dialog>
  );
}

export function ResponseDialog({ itemId }: { itemId: string }) {
  const item = useEngineQuery('inboxItem', [itemId]).data;
  return item ? <ResponseDialogBody itemId={itemId} item={item} /> : null;
}
