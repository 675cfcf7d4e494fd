import { TELEMETRY_ROLES, COLUMN_USES, type ColumnUse } from '../../model/telemetry';
import { capitalise, formatCount, formatNumber, formatPercent } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { configureSource, notifyError } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { BarCell, Card, StatsTable } from '../components/StatsTable';
import { TrainingForm } from './TrainingForm';

type TelemetrySummary = NonNullable<QueryResult<'survey'>>;

const USE_NAMES: Record<ColumnUse, string> = {
  time: 'Time',
  date: 'Date',
  source: 'Source',
  target: 'Target or device',
  label: 'Label',
  number: 'Feature: number',
  category: 'Feature: category',
  tag: 'Tag’s name',
  value: 'Tag’s value',
  payload: 'Payload',
  control: 'Control input',
  setpoint: 'Setpoint',
  ignore: 'Leave out',
};

/** A role that one column takes is taken from any other. */
async function setColumnUse({ name, options }: TelemetrySummary, column: string, use: ColumnUse): Promise<void> {
  const isRole = TELEMETRY_ROLES.some((role) => role === use);
  const others = Object.entries(options.uses ?? {}).filter(([, other]) => !isRole || other !== use);
  const problem = await configureSource(name, { ...options, uses: Object.fromEntries([...others, [column, use]]) });
  if (problem) notifyError({ message: problem }, `${name} cannot be read that way`);
}

function ColumnTable({ survey }: { survey: TelemetrySummary }) {
  return (
    <StatsTable
      label="Columns"
      head={['Column', 'Use', 'Empty', 'First values', 'Note']}
      words={['Use', 'First values', 'Note']}
    >
      {survey.columns.map(({ name, use, missing, examples, reason, giveaway }) => (
        <tr key={name} className={use === 'ignore' ? 'muted' : undefined}>
          <th scope="row">{name}</th>
          <td className="text">
            <select
              aria-label={`Use of ${name}`}
              value={use}
              onChange={({ target }) => void setColumnUse(survey, name, target.value as ColumnUse)}
            >
              {COLUMN_USES.map((option) => (
                <option key={option} value={option}>
                  {USE_NAMES[option]}
                </option>
              ))}
            </select>
          </td>
          <td>{missing ? formatPercent(missing) : ''}</td>
          <td className="text muted">{examples.join(', ')}</td>
          <td className="text note">
            {giveaway && (
              <span className="problem">Gives the label away: right {(100 * giveaway).toFixed(1)}% of the time. </span>
            )}
            {reason && `${capitalise(reason)}.`}
          </td>
        </tr>
      ))}
    </StatsTable>
  );
}

export function TelemetryPage({ name, tables }: { name: string; tables: QueryResult<'detectorsAndTables'>['tables'] }) {
  const survey = useEngineQuery('survey', [name]).data;
  if (!survey) return null;
  const { records, classes, problem } = survey;
  const largestCount = Math.max(...classes.map(({ count }) => count));
  return (
    <>
      <div className="pair short">
        <Card title={`Train a detector on ${name}`}>
          <TrainingForm
            name={name}
            classes={classes.map((label) => label.name)}
            problem={problem}
            others={tables.map((table) => table.name).filter((other) => other !== name)}
          />
        </Card>
        <Card title={formatCount(records, 'record')}>
          {problem ? (
            <p className="muted">
              It has no labels to learn from: {problem}. A digital twin needs none. To score these records, choose a
              detector on the left.
            </p>
          ) : (
            <StatsTable label="Labels" head={['Label', 'Records']}>
              {classes.map((label) => (
                <tr key={label.name}>
                  <th scope="row">{label.name}</th>
                  <BarCell share={label.count / largestCount}>{formatNumber(label.count)}</BarCell>
                </tr>
              ))}
            </StatsTable>
          )}
        </Card>
      </div>
      <Card
        title="Columns"
        about="Addresses, times, ids and other labels are not features: a detector would learn this capture by heart and miss the next attack."
      >
        <ColumnTable survey={survey} />
      </Card>
    </>
  );
}
