import { csvFormatRows } from 'd3';
import { guardFormulas } from '../../model/spreadsheet';
import { formatCount, formatNumber } from '../../model/format';
import type { SourceView } from '../../worker/api';
import { FeedCard } from '../live/FeedCard';
import { Tag } from '../components/controls';
import { useClock } from '../components/time';
import { downloadBlob, removeSource } from '../state/actions';
import { queryEngine, useEngineQuery } from '../state/engine';
import { usePreferences } from '../state/preferences';
import { select, showFile } from '../state/selection';
import { IndicatorMatches } from './IndicatorMatches';

async function saveRejections(name: string): Promise<void> {
  const rows = (await queryEngine('rejections', name)).map(({ line, reason }) => [String(line), guardFormulas(reason)]);
  downloadBlob('rejected-rows.csv', new Blob([csvFormatRows([['line', 'reason'], ...rows])], { type: 'text/csv' }));
}

async function saveMapping(sources: SourceView[]): Promise<void> {
  const corrected = (await queryEngine('threats')).filter(({ basis }) => basis === 'analyst');
  const mapping = {
    format: 'greychain-mapping',
    version: 1,
    headers: usePreferences.getState().answers,
    files: Object.fromEntries(sources.map(({ name, options }) => [name, options])),
    threats: Object.fromEntries(corrected.map(({ name, kind }) => [name, kind])),
  };
  downloadBlob(
    'greychain-mapping.json',
    new Blob([JSON.stringify(mapping, undefined, 2)], { type: 'application/json' }),
  );
}

function confirmRemoval(name: string): void {
  if (confirm(`Remove ${name} from the case? Its verdicts come back if it is added again.`)) void removeSource(name);
}

function SourceCard({ source }: { source: SourceView }) {
  const { name, holds, format, imported, skipped, rejected, rejectedCount, assumed, period, options } = source;
  const clock = useClock();
  return (
    <section className="card" aria-label={name}>
      <div className="row">
        <h2>
          {name} <Tag kind="plain">{holds}</Tag> <Tag kind="plain">{format}</Tag>{' '}
          {options.site && <Tag kind="plain">site {options.site}</Tag>}
        </h2>
        <span className="spacer" />
        {(holds === 'telemetry' || holds === 'detector') && <button onClick={() => showFile(name)}>Show</button>}
        {holds !== 'matrix' && holds !== 'detector' && holds !== 'memory' && (
          <button onClick={() => select({ dialog: { type: 'source', name } })}>Change how it is read</button>
        )}
        <button onClick={() => confirmRemoval(name)}>Remove</button>
      </div>
      {holds === 'memory' && <p>{assumed.join(' ')}</p>}
      <p hidden={holds === 'detector' || holds === 'memory'}>
        {formatNumber(imported)} read, {formatNumber(skipped)} skipped,{' '}
        <span className={rejectedCount ? 'problem' : undefined}>{formatNumber(rejectedCount)} rejected</span>.{' '}
        {period && `From ${clock.formatFull(period.start)} to ${clock.formatFull(period.end)}.`} {assumed.join(' ')}
      </p>
      {holds === 'indicators' && <IndicatorMatches list={name} />}
      {rejectedCount > 0 && (
        <details open={rejectedCount <= 10}>
          <summary>{formatCount(rejectedCount, 'rejected row')}</summary>
          <ul className="sentences">
            {rejected.map(({ line, reason }, i) => (
              <li key={i}>
                Line {formatNumber(line)}: {reason}.
              </li>
            ))}
          </ul>
          {rejectedCount > rejected.length && (
            <button onClick={() => void saveRejections(name)}>Save the whole list</button>
          )}
        </details>
      )}
    </section>
  );
}

export function SourcesView() {
  const { sources = [], feeds = [] } = useEngineQuery('overview', []).data ?? {};
  return (
    <div className="page scroll">
      {feeds.map((feed) => (
        <FeedCard key={feed.name} feed={feed} />
      ))}
      {sources.map((source) => (
        <SourceCard key={source.name} source={source} />
      ))}
      <p className="muted">
        <button onClick={() => select({ dialog: { type: 'feed' } })}>Add a live source</button>{' '}
        <button className="link" onClick={() => void saveMapping(sources)}>
          Save these settings as a mapping
        </button>{' '}
        for <code>greychain analyze --mapping</code>.
      </p>
    </div>
  );
}
