import { useQuery } from '@tanstack/react-query';
import { rollups, sum } from 'd3';
import { useState } from 'react';
import type { Period } from '../../model/time';
import { capitalise, formatCount } from '../../model/format';
import { Card } from '../components/StatsTable';
import { useClock } from '../components/time';
import { notifyError } from '../state/actions';
import { editTwin, type DetectorDetails } from '../state/detectors';
import { queryEngine, engine, useEngineQuery } from '../state/engine';
import { TagChart } from './TagChart';
import { EpisodeTable } from './EpisodeTable';
import { TwinRuleDialog, type TwinRuleDraft } from './TwinRuleDialog';
import { TwinRuleList } from './TwinRuleList';
import type { EpisodeView, TwinView } from './run';
import { TagLimitsForm } from './TagLimitsForm';
import './twin.css';

const SHOWN_TAGS = 4;
/** How many samples are shown on each side of an episode, at least. */
const MARGIN_SAMPLES = 40;

/** The tags that are most to blame, over the time that these episodes last. */
function rankBlamed(episodes: EpisodeView[]): number[] {
  const blamed = episodes.flatMap(({ from, to, blame }) =>
    blame.map(({ tag, share }) => ({ tag, weight: share * (to - from) })),
  );
  return rollups(
    blamed,
    (ofTag) => sum(ofTag, ({ weight }) => weight),
    ({ tag }) => tag,
  )
    .sort(([, a], [, b]) => b - a)
    .map(([tag]) => tag);
}

function Monitor({ name, table, twin }: { name: string; table: string; twin: TwinView }) {
  // Runs the twin on all threads first, with progress. The questions after it are then quick.
  const monitored = useQuery({
    queryKey: ['monitor', name, table],
    queryFn: () => engine.monitor(name, table).then(() => true),
  });
  const run = useEngineQuery('episodes', monitored.data ? [name, table] : undefined).data;
  const [selectedStart, select] = useState<number>();
  const [extraTag, setExtraTag] = useState<number>();
  const [draft, setDraft] = useState<TwinRuleDraft>();
  const clock = useClock();
  if (monitored.error) return <p className="problem">{capitalise(monitored.error.message)}.</p>;
  if (!run) return null;

  const formatTime = (time: number): string => (run.hasDates ? clock.formatFull(time) : `${Math.round(time / 1000)} s`);
  const selected = run.episodes.find(({ start }) => start === selectedStart);
  const margin = selected ? Math.max(MARGIN_SAMPLES * run.step, (selected.end - selected.start) / 2) : 0;
  const period: Period = selected
    ? {
        start: Math.max(run.period.start, selected.start - margin),
        end: Math.min(run.period.end, selected.end + margin),
      }
    : run.period;
  const blamed = rankBlamed(selected ? [selected] : run.episodes);
  const tags = [...new Set([extraTag ?? [], blamed, [...twin.tags.keys()]].flat())].slice(0, SHOWN_TAGS);

  async function offerRule({ start, end }: EpisodeView): Promise<void> {
    setDraft({
      rule: { name: '', text: await queryEngine('suggestedTwinRule', name, table, start) },
      episode: { start, end },
    });
  }

  return (
    <>
      <Card title={selected ? `The episode from ${formatTime(selected.start)}` : 'Measured against predicted'}>
        <div className="row legend">
          <span className="measured">measured</span> <span className="range">its range</span>
          <span className="predicted">predicted</span>
          <span className="attack">unexplained</span> <span className="anomaly">expected anomaly</span>
          <span className="spacer" />
          {selected && <button onClick={() => select(undefined)}>Show all</button>}
          <select
            aria-label="Another tag"
            value={extraTag ?? ''}
            onChange={({ target }) => setExtraTag(target.value ? Number(target.value) : undefined)}
          >
            <option value="">Another tag…</option>
            {twin.tags.map((tag, i) => (
              <option key={i} value={i}>
                {tag.name}
              </option>
            ))}
          </select>
        </div>
        {tags.map((tag, i) => (
          <TagChart
            key={tag}
            query={[name, table, tag, period]}
            name={twin.tags[tag].name}
            episodes={run.episodes}
            onSelect={select}
            formatTime={i === tags.length - 1 ? formatTime : undefined}
          />
        ))}
      </Card>
      <Card
        title={formatCount(run.total, 'episode')}
        about="An episode that fits no rule is unexplained. It may be an attack, or a sensor that is out of calibration. The twin only advises: it never writes to a plant."
      >
        <EpisodeTable
          run={run}
          twin={twin}
          selected={selected}
          formatTime={formatTime}
          onSelect={select}
          onExpected={(episode) => void offerRule(episode).catch(notifyError)}
          onAttack={({ start, end }) => void editTwin(name, { type: 'attack', episode: { start, end } })}
        />
      </Card>
      <TwinRuleList
        name={name}
        tag={run.spellings[tags[0]]}
        step={run.step}
        rules={twin.knowledge.rules}
        onDraft={setDraft}
      />
      {draft && (
        <TwinRuleDialog
          name={name}
          table={table}
          twin={twin}
          step={run.step}
          draft={draft}
          formatTime={formatTime}
          onClose={() => setDraft(undefined)}
        />
      )}
    </>
  );
}

export function TwinPage({
  name,
  tables,
  training,
  twin,
}: Pick<DetectorDetails, 'name' | 'tables' | 'training'> & { twin: TwinView }) {
  const usable = tables.filter(({ missingInputs }) => !missingInputs).map((table) => table.name);
  const [selected, select] = useState<string>();
  const table =
    usable.find((other) => other === selected) ??
    usable.findLast((other) => !training.files.includes(other)) ??
    usable.at(0);
  return (
    <>
      {usable.length > 1 && (
        <label className="row watched">
          Readings
          <select value={table} onChange={({ target }) => select(target.value)}>
            {usable.map((other) => (
              <option key={other}>{other}</option>
            ))}
          </select>
        </label>
      )}
      {table !== undefined && <Monitor key={table} name={name} table={table} twin={twin} />}
      <TagLimitsForm name={name} twin={twin} />
    </>
  );
}
