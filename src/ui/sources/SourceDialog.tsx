import { useState, type SyntheticEvent } from 'react';
import {
  DATE_ORDERS,
  INVENTORY_ROLES,
  ALERT_ROLES,
  SEVERITY_SCALES,
  type ColumnChoice,
  type ColumnRole,
  type SourceKind,
  type ImportAmbiguity,
  type FieldsByRole,
  type SourcePreview,
  type SourceOptions,
} from '../../model/source';
import { capitalise } from '../../model/format';
import type { FeedHealth, ImportQuestion } from '../../worker/api';
import { SegmentedControl } from '../components/controls';
import { closeDialog, Dialog } from '../components/Dialog';
import { readSubmittedForm, parseOptionalNumber } from '../components/form';
import { ZoneSelect } from '../components/ZoneSelect';
import { configureSource } from '../state/actions';
import { engine, useEngineQuery, useEngineStatus } from '../state/engine';
import { configureFeed } from '../state/live';
import { notify } from '../state/notices';
import { select, useSelection } from '../state/selection';
import { propagateAnswer } from './answers';
import { ColumnMapper } from './ColumnMapper';
import { ContentChoice } from './ContentChoice';
import { areSameRoles, toColumnChoice } from './roles';
import './sources.css';

interface Props {
  name: string;
  options: SourceOptions;
  preview: SourcePreview;
  holds?: SourceKind;
  doubt?: ImportAmbiguity;
  isFeed?: boolean;
}

const CONTENT_LABELS = {
  alerts: 'Alerts',
  inventory: 'An inventory',
  telemetry: 'Telemetry',
  indicators: 'Indicators',
} as Record<SourceKind, string>;
const ROLES_BY_CONTENT: Partial<Record<SourceKind, ColumnRole[]>> = { alerts: ALERT_ROLES, inventory: INVENTORY_ROLES };

function SourceForm({ name, options, preview, holds: readAs = 'alerts', doubt, isFeed }: Props) {
  const { proposal = {} } = preview;
  const [holds, setHolds] = useState(readAs);
  const [edited, setEdited] = useState<FieldsByRole>();
  const [problem, setProblem] = useState<string>();
  const offered = ROLES_BY_CONTENT[holds];
  const roles = edited ?? (holds === readAs ? preview.roles : undefined) ?? proposal;
  const isProposal = !offered || areSameRoles(offered, roles, proposal);

  function chooseColumns(): ColumnChoice | undefined {
    if (!offered) return undefined;
    if (doubt !== 'columns' && holds === readAs && !edited) return options.columns;
    // Left to the readers, the usual names also cover fields that the preview does not show.
    const isSettled = doubt !== 'columns' && holds === readAs && !preview.isGuess;
    return isProposal && isSettled ? undefined : toColumnChoice(offered, roles, proposal);
  }

  function changeContent(content: SourceKind): void {
    setHolds(content);
    setEdited(undefined);
  }

  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = readSubmittedForm(event);
    const zone = field('zone') === 'UTC' ? undefined : field('zone');
    const answer: SourceOptions = {
      holds: holds === readAs ? options.holds : holds,
      columns: chooseColumns(),
      uses: options.uses,
      site: field('site'),
      zone,
      inheritsZone: zone === options.zone ? options.inheritsZone : undefined,
      clockOffset: parseOptionalNumber(field('clockOffset')),
      year: parseOptionalNumber(field('year')),
      dateOrder: DATE_ORDERS.find((order) => order === field('dateOrder')),
      severityScale: SEVERITY_SCALES.find((scale) => scale === field('severityScale')),
    };
    const failure = await (isFeed ? configureFeed : configureSource)(name, answer);
    setProblem(failure);
    if (failure !== undefined) return;
    closeDialog();
    await propagateAnswer({ name, preview, options }, answer);
  }
  return (
    <form className="form" onSubmit={(event) => void save(event)}>
      {!isFeed && (
        <SegmentedControl label="The file holds" value={holds} options={CONTENT_LABELS} onChange={changeContent} />
      )}
      {offered && <ColumnMapper preview={preview} offered={offered} roles={roles} onChange={setEdited} />}
      <div className="source-options" hidden={holds === 'indicators'}>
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
          {capitalise(problem)}.
        </p>
      )}
      <div className="row">
        <button className="primary">Read the file</button>
        {offered && (
          <button type="button" disabled={isProposal} onClick={() => setEdited(proposal)}>
            Reset the columns
          </button>
        )}
        <span className="muted">
          Columns, date order, zone and severities are remembered for files with this header.
        </span>
      </div>
    </form>
  );
}

export function QuestionDialog({ question }: { question: ImportQuestion }) {
  function withdrawFile(): void {
    select({ questions: useSelection.getState().questions.filter((other) => other !== question) });
    void engine.dismissQuestion(question.name);
    notify({ text: `${question.name} was not added. Add it again to say how it is read.`, isProblem: true });
  }
  return (
    <Dialog title={`How should ${question.name} be read?`} size="wide" onClose={withdrawFile}>
      <p>
        {capitalise(question.message)}.{' '}
        {question.doubt === 'columns' &&
          `The roles below are a guess${question.holds === 'inventory' ? '' : '; check above all which is the source and which the target'}.`}
      </p>
      {question.doubt === 'content' ? <ContentChoice {...question} /> : <SourceForm {...question} />}
    </Dialog>
  );
}

export function SourceDialog({ name }: { name: string }) {
  const { sources = [], feeds = [] } = useEngineQuery('overview', []).data ?? {};
  const question = useEngineStatus((status) => (status.feeds[name] as FeedHealth | undefined)?.question);
  const feed = feeds.find((other) => other.name === name);
  const source = feed
    ? (question ?? (feed.latest && { ...feed.latest, name, options: feed.options }))
    : sources.find((other) => other.name === name);
  if (!source) return null;
  return (
    <Dialog title={`How ${name} is read`} size="wide">
      {source.holds === 'indicators' ? (
        <ContentChoice {...source} />
      ) : (
        <SourceForm {...source} isFeed={feed !== undefined} />
      )}
    </Dialog>
  );
}
