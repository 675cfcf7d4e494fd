import { rollups, sum } from 'd3';
import { useState } from 'react';
import type { Support } from '../../model/chain';
import { listed, numeral, percent, quoted } from '../../model/words';
import type { SourceRow } from '../../worker/api';
import { Fields } from '../detail/Fields';
import { useAnswer } from '../state/engine';
import { showFile } from '../state/selection';
import { Histograms } from './Curves';
import './detectors.css';
import { Bar, Figures } from '../parts/figures';

/** Why a detector gave one record its label. */
export function Why({ detector, telemetry, record, expected }: NonNullable<SourceRow['origin']>) {
  const { data: why, error } = useAnswer('why', [detector, telemetry, record, expected]);
  if (error) return <p role="alert">{error.message}</p>;
  if (why === null)
    return (
      <p className="muted">
        To see why it fired, the case needs the {detector} and the {telemetry} that it was raised from.
      </p>
    );
  if (!why) return null;
  const most = Math.max(...why.reasons.map(({ share }) => Math.abs(share)));
  return (
    <section aria-label="Why it fired" className="why">
      <h3>
        Why record {numeral(record)} is {quoted(why.label)}, with a score of {why.score.toFixed(2)}
      </h3>
      <Figures label={why.measure} head={['Feature', 'Value', 'Effect']}>
        {why.reasons.map(({ feature, value, share }) => (
          <tr key={feature}>
            <th scope="row" title={feature}>
              {feature}
            </th>
            <td title={value}>{value}</td>
            <Bar share={Math.max(0, share) / most}>
              {share > 0 ? '+' : '−'}
              {Math.abs(share).toFixed(2)}
            </Bar>
          </tr>
        ))}
      </Figures>
      <p className="muted">
        {why.measure} from{' '}
        <button className="link" onClick={() => showFile(detector)}>
          {detector}
        </button>
        .
      </p>
      {why.attention && (
        <Figures label="Attention over time" head={['Record, oldest first', 'Attention']}>
          {rollups(
            why.attention,
            (steps) => sum(steps, ({ weight }) => weight),
            ({ record }) => record,
          ).map(([record, weight]) => (
            <tr key={record ?? 'padding'}>
              <th scope="row">{record === undefined ? 'before their first' : numeral(record)}</th>
              <Bar share={weight}>{percent(weight)}</Bar>
            </tr>
          ))}
        </Figures>
      )}
      {why.returns && (
        <Histograms
          title="Return of this label, and of normal (outlined)"
          filled={why.returns.chosen}
          outlined={why.returns.normal}
          ends={[0, -1].map((at) => String(why.returns?.atoms.at(at)))}
        />
      )}
      <details>
        <summary>The record in {telemetry}</summary>
        <Fields fields={why.row.fields} />
      </details>
    </section>
  );
}

/** The records that a detector flags in a recovered step's window. */
export function Supporting({ support: { detector, telemetry, flagged } }: { support: Support }) {
  const records = flagged.flatMap((label) => label.records);
  const [record, setRecord] = useState(records[0]);
  if (!records.length) return null;
  return (
    <>
      <div className="row small" role="group" aria-label="Flagged records">
        <h3>Flagged records</h3>
        {records.map((other) => (
          <button
            key={other}
            className={other === record ? 'chip' : undefined}
            aria-pressed={other === record}
            onClick={() => setRecord(other)}
          >
            {numeral(other)}
          </button>
        ))}
      </div>
      <Why detector={detector} telemetry={telemetry} record={record} />
    </>
  );
}

export function ChainFeatures({ story }: { story: string }) {
  const hasDetector = useAnswer('overview', []).data?.sources.some(({ holds }) => holds === 'detector');
  return useAnswer('chainImportance', hasDetector ? [story] : undefined).data?.map(
    ({ detector, threats, features }) => (
      <section key={detector} className="why">
        <h3>What marks {listed(threats.map(quoted))} in telemetry</h3>
        <Figures label={`Importance for the chain’s threats, from ${detector}`} head={['Feature', 'Importance']}>
          {features.map(({ feature, share }) => (
            <tr key={feature}>
              <th scope="row">{feature}</th>
              <Bar share={share / features[0].share}>{percent(share)}</Bar>
            </tr>
          ))}
        </Figures>
      </section>
    ),
  );
}
