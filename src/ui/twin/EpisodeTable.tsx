import { formatDuration } from '../../model/format';
import { StatsTable } from '../components/StatsTable';
import { Tag } from '../components/controls';
import { describeBlame, type EpisodeView, type TwinRunView, type TwinView } from './run';

const CAUSES = {
  model: 'unexplained',
  limit: 'unexplained, past a limit',
  setpoint: 'unsafe setpoint',
  foothold: 'setpoint changed on a compromised controller',
};
const HEAD = ['From', 'Lasts', 'What it is', 'Tags to blame', 'Controller', 'Your label'];

interface Props {
  run: TwinRunView;
  twin: TwinView;
  selected?: EpisodeView;
  formatTime: (time: number) => string;
  onSelect: (start: number) => void;
  onExpected: (episode: EpisodeView) => void;
  onAttack: (episode: EpisodeView) => void;
}

export function EpisodeTable({ run, twin, selected, formatTime, onSelect, onExpected, onAttack }: Props) {
  if (!run.total) return <p>Every reading is within the boundary of normal.</p>;
  return (
    <div className="episodes">
      <StatsTable label="Episodes" head={HEAD} words={HEAD.slice(2)}>
        {run.episodes.map((episode) => (
          <tr key={episode.from} className={episode === selected ? 'chosen' : undefined}>
            <th scope="row">
              <button className="link" onClick={() => onSelect(episode.start)}>
                {formatTime(episode.start)}
              </button>
            </th>
            <td>{formatDuration(episode.end - episode.start + run.step)}</td>
            <td className="text">
              {episode.rule === undefined ? (
                <Tag kind="high">{CAUSES[episode.cause]}</Tag>
              ) : (
                <Tag kind="medium">{episode.rule}</Tag>
              )}
            </td>
            <td className="text" title={describeBlame(twin, episode.blame)}>
              {describeBlame(twin, episode.blame)}
            </td>
            <td className="text">{episode.device}</td>
            <td className="text">
              {episode.label === 'anomaly' && (
                <button className="link" onClick={() => onAttack(episode)}>
                  It is an attack
                </button>
              )}
              {episode.label === 'attack' && ['model', 'limit'].includes(episode.cause) && (
                <button className="link" onClick={() => onExpected(episode)}>
                  It is expected…
                </button>
              )}
            </td>
          </tr>
        ))}
      </StatsTable>
      {run.total > run.episodes.length && (
        <p className="muted">These are the first {run.episodes.length}. The saved labels have all.</p>
      )}
    </div>
  );
}
