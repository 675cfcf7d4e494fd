import { rollups, sum } from 'd3';
import { useState } from 'react';
import type { DetectorSupport } from '../../model/chain';
import { formatList, formatNumber, formatPercent, quoteText } from '../../model/format';
import type { SourceRow } from '../../worker/api';
import { FieldList } from '../detail/FieldList';
import { useEngineQuery } from '../state/engine';
import { showFile } from '../state/selection';
import { Histograms } from './charts';
import './detectors.css';
import { BarCell, StatsTable } from '../components/StatsTable';

/** Why a detector gave one record its label. */
export function PredictionReasons({ detector, telemetry, record, expected }: NonNullable<SourceRow['origin']>) {
  const { data: explanation, error } = useEngineQuery('predictionExplanation', [detector, telemetry, record, expected]);
  if (error) return <p role="alert">{error.message}</p>;
  if (explanation === null)
    return (
      <p className="muted">
        To see why it fired, the case needs the {detector} and the {telemetry} that it was raised from.
      </p>
    );
  if (!explanation) return null;
  const largestEffect = Math.max(...explanation.reasons.map(({ share }) => Math.abs(share)));
  return (
    <section aria-label="Why it fired" className="why">
      <h3>
        Why record {formatNumber(record)} is {quoteText(explanation.label)}, with a score of{' '}
        {explanation.score.toFixed(2)}
      </h3>
      <StatsTable label={explanation.measure} head={['Feature', 'Value', 'Effect']}>
        {explanation.reasons.map(({ feature, value, share }) => (
          <tr key={feature}>
            <th scope="row" title={feature}>
              {feature}
            </th>
            <td title={value}>{value}</td>
            <BarCell share={Math.max(0, share) / largestEffect}>
              {share > 0 ? '+' : '−'}
              {Math.abs(share).toFixed(2)}
            </BarCell>
          </tr>
        ))}
      </StatsTable>
      <p className="muted">
        {explanation.measure} from{' '}
        <button className="link" onClick={() => showFile(detector)}>
          {detector}
        </button>
        .
      </p>
      {explanation.attention && (
        <StatsTable label="Attention over time" head={['Record, oldest first', 'Attention']}>
          {rollups(
            explanation.attention,
            (steps) => sum(steps, ({ weight }) => weight),
            ({ record }) => record,
          ).map(([record, weight]) => (
            <tr key={record ?? 'padding'}>
              <th scope="row">{record === undefined ? 'none: before the first record' : formatNumber(record)}</th>
              <BarCell share={weight}>{formatPercent(weight)}</BarCell>
            </tr>
          ))}
        </StatsTable>
      )}
      {explanation.returns && (
        <Histograms
          title="Return of this label, and of normal (outlined)"
          filled={explanation.returns.chosen}
          outlined={explanation.returns.normal}
          ends={[0, -1].map((at) => String(explanation.returns?.atoms.at(at)))}
        />
      )}
      <details>
        <summary>The record in {telemetry}</summary>
        <FieldList fields={explanation.row.fields} />
      </details>
    </section>
  );
}

/** The records that a detector flags in a recovered step's window. */
export function SupportingRecords({ support: { detector, telemetry, flagged } }: { support: DetectorSupport }) {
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
            {formatNumber(other)}
          </button>
        ))}
      </div>
      <PredictionReasons detector={detector} telemetry={telemetry} record={record} />
    </>
  );
}

export function ChainFeatures({ itemId }: { itemId: string }) {
  const hasDetector = useEngineQuery('overview', []).data?.sources.some(({ holds }) => holds === 'detector');
  return useEngineQuery('chainImportance', hasDetector ? [itemId] : undefined).data?.map(
    ({ detector, threats, features }) => (
      <section key={detector} className="why">
        <h3>What marks {formatList(threats.map(quoteText))} in telemetry</h3>
        <StatsTable label={`Importance for the chain’s threats, from ${detector}`} head={['Feature', 'Importance']}>
          {features.map(({ feature, share }) => (
            <tr key={feature}>
              <th scope="row">{feature}</th>
              <BarCell share={share / features[0].share}>{formatPercent(share)}</BarCell>
            </tr>
          ))}
        </StatsTable>
      </section>
    ),
  );
}
