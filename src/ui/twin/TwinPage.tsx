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
  const parts = episodes.flatMap(({ from, to, blame }) =>
    blame.map(({ tag, share }) => ({ tag, weight: share * (to - from) })),
  );
  return rollups(
    parts,
    (own) => sum(own, ({ weight }) => weight),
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
  const [chosenStart, choose] = useState<number>();
  const [extra, setExtra] = useState<number>();
  const [draft, setDraft] = useState<TwinRuleDraft>();
  const clock = useClock();
  if (monitored.error) return <p className="problem">{capitalise(monitored.error.message)}.</p>;
  if (!run) return null;

  const formatTime = (time: number): string => (run.hasDates ? clock.formatFull(time) : `${Math.round(time / 1000)} s`);
  const chosen = run.episodes.find(({ start }) => start === chosenStart);
  const margin = chosen ? Math.max(MARGIN_SAMPLES * run.step, (chosen.end - chosen.start) / 2) : 0;
  const period: Period = chosen
    ? { start: Math.max(run.period.start, chosen.start - margin), end: Math.min(run.period.end, chosen.end + margin) }
    : run.period;
  const blamed = rankBlamed(chosen ? [chosen] : run.episodes);
  const tags = [...new Set([extra ?? [], blamed, [...twin.tags.keys()]].flat())].slice(0, SHOWN_TAGS);

  async function offerRule({ start, end }: EpisodeView): Promise<void> {
    setDraft({
      rule: { name: '', text: await queryEngine('suggestedTwinRule', name, table, start) },
      episode: { start, end },
    });
  }

  return (
    <>
      <Card title={chosen ? `The episode from ${formatTime(chosen.start)}` : 'Measured against predicted'}>
        <div className="row legend">
          <span className="measured">measured</span> <span className="range">its range</span>
          <span className="predicted">predicted</span>
          <span className="attack">unexplained</span> <span className="anomaly">expected anomaly</span>
          <span className="spacer" />
          {chosen && <button onClick={() => choose(undefined)}>Show all</button>}
          <select
            aria-label="Another tag"
            value={extra ?? ''}
            onChange={({ target }) => setExtra(target.value ? Number(target.value) : undefined)}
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
            about={[name, table, tag, period]}
            name={twin.tags[tag].name}
            episodes={run.episodes}
            onChoose={choose}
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
          chosen={chosen}
          formatTime={formatTime}
          onChoose={choose}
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
  const usable = tables.filter(({ lack }) => !lack).map((table) => table.name);
  const [chosen, choose] = useState<string>();
  const table =
    usable.find((other) => other === chosen) ??
    usable.findLast((other) => !training.files.includes(other)) ??
    usable.at(0);
  return (
    <>
      {usable.length > 1 && (
        <label className="row watched">
          Readings
          <select value={table} onChange={({ target }) => choose(target.value)}>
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
