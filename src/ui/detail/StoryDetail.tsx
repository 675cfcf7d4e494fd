import type { StoryView } from '../../worker/api';
import { ChainFeatures } from '../detectors/Why';
import { HistoryList } from '../history/HistoryList';
import { Compromised } from '../memory/Compromised';
import { EarlierSteps } from '../memory/EarlierSteps';
import { ProposedRules } from '../memory/ProposedRules';
import { DeviceLink } from '../parts/controls';
import { Sentences } from '../parts/time';
import { ContainFirst } from '../response/ContainFirst';
import { RunningDeadlines } from '../response/Deadlines';
import { isGroupId, showAlerts } from '../state/selection';

const SHOWN_MEASURES = 3;

export function StoryDetail({ story }: { story: StoryView }) {
  return (
    <div className="detail scroll" tabIndex={0}>
      <p className="muted">
        Select a step for its reasons and source rows, or see{' '}
        <button className="link" onClick={() => showAlerts(`chain:${story.id}`)}>
          all of its alerts
        </button>
        .
      </p>
      <Compromised story={story.id} />
      <EarlierSteps steps={story.earlier} />
      <ProposedRules subject={story.id} />
      <ContainFirst key={story.id} story={story.id} shown={SHOWN_MEASURES} />
      <RunningDeadlines story={story.id} />
      {story.atRisk.length > 0 && (
        <>
          <h3>Most at risk next</h3>
          <ul className="sentences">
            {story.atRisk.map(({ device, reason }) => (
              <li key={device}>
                <DeviceLink name={device} />: {reason}
              </li>
            ))}
          </ul>
        </>
      )}
      <h3>{isGroupId(story.id) ? 'Why these are one row' : `Why it scores ${story.score.toFixed(2)}`}</h3>
      <Sentences of={story.scoreReasons} />
      <ChainFeatures story={story.id} />
      <HistoryList subject={story.id} />
    </div>
  );
}
