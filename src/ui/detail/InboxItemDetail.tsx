import type { InboxItemView } from '../../worker/api';
import { ChainFeatures } from '../detectors/PredictionReasons';
import { HistoryList } from '../history/HistoryList';
import { CompromisedAssets } from '../memory/CompromisedAssets';
import { EarlierSteps } from '../memory/EarlierSteps';
import { NearbyAlerts } from '../memory/NearbyAlerts';
import { ProposedRules } from '../memory/ProposedRules';
import { DeviceLink } from '../components/controls';
import { SentenceList } from '../components/time';
import { useDebounced } from '../components/useDebounced';
import { ContainmentChecklist } from '../response/ContainmentChecklist';
import { RunningDeadlines } from '../response/Deadlines';
import { useEngineQuery } from '../state/engine';
import { isGroupId, showAlerts } from '../state/selection';

const SHOWN_MEASURES = 3;
/** The devices at risk take a pass over the matrix, which must not compete with drawing the chain. */
const AT_RISK_DELAY_MS = 150;

function DevicesAtRisk({ itemId }: { itemId: string }) {
  const hasStayed = useDebounced(itemId, AT_RISK_DELAY_MS) === itemId;
  const { data: devices = [], isPlaceholderData } = useEngineQuery('devicesAtRisk', hasStayed ? [itemId] : undefined);
  if (!devices.length || isPlaceholderData) return null;
  return (
    <>
      <h3>Most at risk next</h3>
      <ul className="sentences">
        {devices.map(({ device, reason }) => (
          <li key={device}>
            <DeviceLink name={device} />: {reason}
          </li>
        ))}
      </ul>
    </>
  );
}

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
      <CompromisedAssets itemId={item.id} />
      <EarlierSteps steps={item.earlierNodes} />
      <ProposedRules subject={item.id} />
      <ContainmentChecklist key={item.id} itemId={item.id} shown={SHOWN_MEASURES} />
      <RunningDeadlines itemId={item.id} />
      <NearbyAlerts key={`nearby ${item.id}`} nodes={item.nearbyNodes} />
      <DevicesAtRisk itemId={item.id} />
      <h3>{isGroupId(item.id) ? 'Why these are one row' : `Why it scores ${item.score.toFixed(2)}`}</h3>
      <SentenceList sentences={item.scoreReasons} />
      <ChainFeatures itemId={item.id} />
      <HistoryList subject={item.id} />
    </div>
  );
}
