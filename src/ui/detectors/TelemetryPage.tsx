import { TELEMETRY_ROLES, USES, type Use } from '../../model/telemetry';
import { capitalised, counted, numeral, percent } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { configureSource, tell } from '../state/actions';
import { useAnswer } from '../state/engine';
import { Bar, Card, Figures } from '../parts/figures';
import { TrainingForm } from './TrainingForm';

type Survey = NonNullable<QueryResult<'survey'>>;

const USE_NAMES: Record<Use, string> = {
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
async function choose({ name, options }: Survey, column: string, use: Use): Promise<void> {
  const isRole = TELEMETRY_ROLES.some((role) => role === use);
  const others = Object.entries(options.uses ?? {}).filter(([, other]) => !isRole || other !== use);
  const problem = await configureSource(name, { ...options, uses: Object.fromEntries([...others, [column, use]]) });
  if (problem) tell({ message: problem }, `${name} cannot be read that way`);
}

function Columns({ survey }: { survey: Survey }) {
  return (
    <Figures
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
              onChange={({ target }) => void choose(survey, name, target.value as Use)}
            >
              {USES.map((option) => (
                <option key={option} value={option}>
                  {USE_NAMES[option]}
                </option>
              ))}
            </select>
          </td>
          <td>{missing ? percent(missing) : ''}</td>
          <td className="text muted">{examples.join(', ')}</td>
          <td className="text note">
            {giveaway && (
              <span className="problem">Gives the label away: right {(100 * giveaway).toFixed(1)}% of the time. </span>
            )}
            {reason && `${capitalised(reason)}.`}
          </td>
        </tr>
      ))}
    </Figures>
  );
}

export function TelemetryPage({ name, tables }: { name: string; tables: QueryResult<'workshop'>['tables'] }) {
  const survey = useAnswer('survey', [name]).data;
  if (!survey) return null;
  const { records, classes, problem } = survey;
  const most = Math.max(...classes.map(({ count }) => count));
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
        <Card title={counted(records, 'record')}>
          {problem ? (
            <p className="muted">
              It has no labels to learn from: {problem}. A digital twin needs none. To score these records, choose a
              detector on the left.
            </p>
          ) : (
            <Figures label="Labels" head={['Label', 'Records']}>
              {classes.map((label) => (
                <tr key={label.name}>
                  <th scope="row">{label.name}</th>
                  <Bar share={label.count / most}>{numeral(label.count)}</Bar>
                </tr>
              ))}
            </Figures>
          )}
        </Card>
      </div>
      <Card
        title="Columns"
        about="Addresses, times, ids and other labels are not features: a detector would learn this capture by heart and miss the next attack."
      >
        <Columns survey={survey} />
      </Card>
    </>
  );
}
