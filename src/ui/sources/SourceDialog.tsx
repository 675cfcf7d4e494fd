import { useState, type SyntheticEvent } from 'react';
import {
  DATE_ORDERS,
  SEVERITY_SCALES,
  type Content,
  type Doubt,
  type Preview,
  type SourceOptions,
} from '../../model/source';
import { capitalised } from '../../model/words';
import type { FeedHealth, Question } from '../../worker/api';
import { Choice } from '../parts/controls';
import { closeDialog, Dialog } from '../parts/Dialog';
import { fieldsOf, numberOf } from '../parts/form';
import { ZoneSelect } from '../parts/ZoneSelect';
import { configureSource } from '../state/actions';
import { engine, useAnswer, useStatus } from '../state/engine';
import { configureFeed } from '../state/live';
import { usePreferences } from '../state/preferences';
import { select, useSelection } from '../state/selection';
import { ColumnMapper } from './ColumnMapper';
import './sources.css';

interface Props {
  name: string;
  options: SourceOptions;
  preview: Preview;
  holds?: Content;
  doubt?: Doubt;
  isFeed?: boolean;
}

const HOLDINGS = { alerts: 'Alerts', inventory: 'An inventory', telemetry: 'Telemetry' } as Record<Content, string>;

function remember(header: string, { columns, dateOrder, severityScale }: SourceOptions): void {
  const others = usePreferences.getState().answers.filter((answer) => answer.header !== header);
  const hasAnswer = (columns ?? dateOrder ?? severityScale) !== undefined;
  usePreferences.setState({ answers: hasAnswer ? [...others, { header, columns, dateOrder, severityScale }] : others });
}

function SourceForm({ name, options, preview, holds: read = 'alerts', doubt, isFeed }: Props) {
  const [holds, setHolds] = useState(read);
  // Left alone, the format's own names apply, and they cover fields that the preview does not show.
  const [columns, setColumns] = useState(doubt === 'columns' ? preview.columns : options.columns);
  const [problem, setProblem] = useState<string>();
  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = fieldsOf(event);
    const answer: SourceOptions = {
      holds: holds === read ? options.holds : holds,
      columns: holds === 'alerts' ? columns : undefined,
      uses: options.uses,
      site: field('site'),
      zone: field('zone') === 'UTC' ? undefined : field('zone'),
      clockOffset: numberOf(field('clockOffset')),
      year: numberOf(field('year')),
      dateOrder: DATE_ORDERS.find((order) => order === field('dateOrder')),
      severityScale: SEVERITY_SCALES.find((scale) => scale === field('severityScale')),
    };
    const failure = await (isFeed ? configureFeed : configureSource)(name, answer);
    setProblem(failure);
    if (failure !== undefined) return;
    remember(preview.header, answer);
    closeDialog();
  }
  return (
    <form className="form" onSubmit={(event) => void save(event)}>
      {!isFeed && <Choice label="The file holds" value={holds} options={HOLDINGS} onChange={setHolds} />}
      {holds === 'alerts' && (
        <ColumnMapper preview={preview} columns={columns ?? preview.columns} onChange={setColumns} />
      )}
      <div className="source-options">
        <label>
          Order of day and month
          <select name="dateOrder" required={doubt === 'dateOrder'} defaultValue={options.dateOrder}>
            <option value="">{doubt === 'dateOrder' ? 'Choose…' : 'As the rows show'}</option>
            <option value="dmy">Day first: 03/04 is 3 April</option>
            <option value="mdy">Month first: 03/04 is 4 March</option>
          </select>
        </label>
        <label>
          Zone of times that name none
          <ZoneSelect name="zone" defaultValue={options.zone} />
        </label>
        <label>
          Year, if times name none
          <input
            name="year"
            type="number"
            min={1980}
            max={2099}
            required={doubt === 'year'}
            placeholder="From the file’s date"
            defaultValue={options.year}
          />
        </label>
        <label>
          Site
          <input name="site" placeholder="Only if the case has several" defaultValue={options.site} />
        </label>
        <label>
          Seconds to add to its clock
          <input
            name="clockOffset"
            type="number"
            step="any"
            min={-31622400}
            max={31622400}
            placeholder="0"
            defaultValue={options.clockOffset}
          />
        </label>
        {holds === 'alerts' && (
          <label>
            Numeric severities run
            <select name="severityScale" defaultValue={options.severityScale}>
              <option value="">As usual for the format</option>
              {SEVERITY_SCALES.map((scale) => (
                <option key={scale} value={scale}>
                  from {scale.replace('-', ' (mildest) to ')}
                </option>
              ))}
            </select>
          </label>
        )}
      </div>
      {problem && (
        <p role="alert" className="problem">
          {capitalised(problem)}.
        </p>
      )}
      <div className="row">
        <button className="primary">Read the file</button>
        <span className="muted">Columns, date order and severities are remembered for files with this header.</span>
      </div>
    </form>
  );
}

export function QuestionDialog({ question }: { question: Question }) {
  function giveUp(): void {
    select({ questions: useSelection.getState().questions.filter((other) => other !== question) });
    void engine.withdraw(question.name);
  }
  return (
    <Dialog title={`How should ${question.name} be read?`} size="wide" onClose={giveUp}>
      <p>
        {capitalised(question.message)}.{' '}
        {question.doubt === 'columns' &&
          'The roles below are a guess; check above all which is the source and which the target.'}
      </p>
      <SourceForm {...question} />
    </Dialog>
  );
}

export function SourceDialog({ name }: { name: string }) {
  const { sources = [], feeds = [] } = useAnswer('overview', []).data ?? {};
  const question = useStatus((status) => (status.feeds[name] as FeedHealth | undefined)?.question);
  const feed = feeds.find((other) => other.name === name);
  const source = feed
    ? (question ?? (feed.latest && { ...feed.latest, name, options: feed.options }))
    : sources.find((other) => other.name === name);
  if (!source) return null;
  return (
    <Dialog title={`How ${name} is read`} size="wide">
      <SourceForm {...source} isFeed={feed !== undefined} />
    </Dialog>
  );
}
