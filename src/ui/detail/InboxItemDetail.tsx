import type { InboxItemView } from '../../worker/api';
import { ChainFeatures } from '../detectors/PredictionReasons';
import { HistoryList } from '../history/HistoryList';
import { CompromisedAssets } from '../memory/CompromisedAssets';
import { EarlierSteps } from '../memory/EarlierSteps';
import { ProposedRules } from '../memory/ProposedRules';
import { DeviceLink } from '../components/controls';
import { SentenceList } from '../components/time';
import { ContainmentChecklist } from '../response/ContainmentChecklist';
import { RunningDeadlines } from '../response/Deadlines';
import { isGroupId, showAlerts } from '../state/selection';

const SHOWN_MEASURES = 3;

export function InboxItemDetail({ item }: { item: InboxItemView }) {
  return (
    <div className="detail scroll" tabIndex={0}>
      <p className="muted">
        Select a step for its reasons and source rows, or see{' '}
        <button className="link" onClick={() => showAlerts(`chain:${item.id}`)}>
          all of its alerts
        </button>
        .
      </p>
      <CompromisedAssets item={item.id} />
      <EarlierSteps steps={item.earlier} />
      <ProposedRules subject={item.id} />
      <ContainmentChecklist key={item.id} item={item.id} shown={SHOWN_MEASURES} />
      <RunningDeadlines item={item.id} />
      {item.atRisk.length > 0 && (
        <>
          <h3>Most at risk next</h3>
          <ul className="sentences">
            {item.atRisk.map(({ device, reason }) => (
              <li key={device}>
                <DeviceLink name={device} />: {reason}
              </li>
            ))}
          </ul>
        </>
      )}
      <h3>{isGroupId(item.id) ? 'Why these are one row' : `Why it scores ${item.score.toFixed(2)}`}</h3>
      <SentenceList of={item.scoreReasons} />
      <ChainFeatures item={item.id} />
      <HistoryList subject={item.id} />
    </div>
  );
}
