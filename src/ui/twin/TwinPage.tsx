import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Period } from '../../model/time';
import { capitalised, counted } from '../../model/words';
import type { QueryResult, TwinKnowledge } from '../../worker/api';
import type { DetectorView } from '../detectors/DetectorPage';
import { Card } from '../detectors/figures';
import { useClock } from '../parts/time';
import { teach } from '../state/detectors';
import { ask, engine, useAnswer } from '../state/engine';
import { Curve } from './Curve';
import { Episodes } from './Episodes';
import { Rules, type Draft } from './Rules';
import { Tags } from './Tags';
import './twin.css';

export type TwinView = NonNullable<DetectorView['twin']>;
export type Run = NonNullable<QueryResult<'episodes'>>;
export type Episode = Run['episodes'][number];

const SHOWN_TAGS = 4;
/** How many samples are shown on each side of an episode, at least. */
const AROUND = 40;

function Monitor({ name, table, twin }: { name: string; table: string; twin: TwinView }) {
  // Runs the twin on all threads first, with progress. The questions after it are then quick.
  const monitored = useQuery({
    queryKey: ['monitor', name, table],
    queryFn: () => engine.monitor(name, table).then(() => true),
  });
  const run = useAnswer('episodes', monitored.data ? [name, table] : undefined).data;
  const [chosenStart, choose] = useState<number>();
  const [extra, setExtra] = useState<number>();
  const [draft, setDraft] = useState<Draft>();
  const clock = useClock();
  if (monitored.error) return <p className="problem">{capitalised(monitored.error.message)}.</p>;
  if (!run) return null;

  const spell = (time: number): string => (run.hasDates ? clock.full(time) : `${Math.round(time / 1000)} s`);
  const chosen = run.episodes.find(({ start }) => start === chosenStart);
  const margin = chosen ? Math.max(AROUND * run.step, (chosen.end - chosen.start) / 2) : 0;
  const period: Period = chosen
    ? { start: Math.max(run.period.start, chosen.start - margin), end: Math.min(run.period.end, chosen.end + margin) }
    : run.period;
  const blamed = (chosen ?? run.episodes.at(0))?.blame.map(({ tag }) => tag) ?? [];
  const tags = [...new Set([extra ?? [], blamed, [...twin.tags.keys()]].flat())].slice(0, SHOWN_TAGS);
  const change = (changes: Partial<TwinKnowledge>) => teach(name, { ...twin.knowledge, ...changes });
  const others = ({ start, end }: Period) =>
    twin.knowledge.attacks.filter((attack) => attack.end < start || attack.start > end);

  async function expect(episode: Episode): Promise<void> {
    if (others(episode).length < twin.knowledge.attacks.length) await change({ attacks: others(episode) });
    setDraft({ name: '', text: await ask('ruleFor', name, table, episode.start) });
  }

  return (
    <>
      <Card title={chosen ? `The episode from ${spell(chosen.start)}` : 'Measured against predicted'}>
        <div className="row legend">
          <span className="measured">measured</span> <span className="predicted">predicted</span>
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
          <Curve
            key={tag}
            about={[name, table, tag, period]}
            name={twin.tags[tag].name}
            episodes={run.episodes}
            onChoose={choose}
            spell={i === tags.length - 1 ? spell : undefined}
          />
        ))}
      </Card>
      <Card
        title={counted(run.total, 'episode')}
        about="An episode that fits no rule is unexplained. It may be an attack, or a sensor that is out of calibration. The twin only advises: it never writes to a plant."
      >
        <Episodes
          run={run}
          twin={twin}
          chosen={chosen}
          spell={spell}
          onChoose={choose}
          onExpected={(episode) => void expect(episode)}
          onAttack={({ start, end }) => void change({ attacks: [...twin.knowledge.attacks, { start, end }] })}
        />
      </Card>
      <Rules
        name={name}
        table={table}
        draft={draft}
        setDraft={setDraft}
        spell={spell}
        tag={run.spellings[tags[0]]}
        step={run.step}
        rules={twin.knowledge.rules}
        onChange={(rules) => change({ rules })}
      />
    </>
  );
}

export function TwinPage({
  name,
  tables,
  training,
  twin,
}: Pick<DetectorView, 'name' | 'tables' | 'training'> & { twin: TwinView }) {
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
      <Tags name={name} twin={twin} />
    </>
  );
}
