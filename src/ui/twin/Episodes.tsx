import { duration } from '../../model/words';
import { Figures } from '../parts/figures';
import { Tag } from '../parts/controls';
import { describeBlame, type Episode, type Run, type TwinView } from './run';

const CAUSES = {
  model: 'unexplained',
  limit: 'unexplained, past a limit',
  setpoint: 'unsafe setpoint',
  held: 'set while a chain held it',
};
const HEAD = ['From', 'Lasts', 'What it is', 'Tags to blame', 'Controller', 'Your label'];

interface Props {
  run: Run;
  twin: TwinView;
  chosen?: Episode;
  spell: (time: number) => string;
  onChoose: (start: number) => void;
  onExpected: (episode: Episode) => void;
  onAttack: (episode: Episode) => void;
}

export function Episodes({ run, twin, chosen, spell, onChoose, onExpected, onAttack }: Props) {
  if (!run.total) return <p>Every reading is within the boundary of normal.</p>;
  return (
    <div className="episodes">
      <Figures label="Episodes" head={HEAD} words={HEAD.slice(2)}>
        {run.episodes.map((episode) => (
          <tr key={episode.from} className={episode === chosen ? 'chosen' : undefined}>
            <th scope="row">
              <button className="link" onClick={() => onChoose(episode.start)}>
                {spell(episode.start)}
              </button>
            </th>
            <td>{duration(episode.end - episode.start + run.step)}</td>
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
      </Figures>
      {run.total > run.episodes.length && (
        <p className="muted">These are the first {run.episodes.length}. The saved labels have all.</p>
      )}
    </div>
  );
}
