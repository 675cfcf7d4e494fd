import type { ChainNode } from '../../model/chain';
import type { Clock } from '../../model/clock';
import { SECOND, type Period } from '../../model/time';
import { VERDICTS, type Verdict } from '../../model/triage';
import { formatCount, formatNumber, formatPercent } from '../../model/format';
import { SupportingRecords } from '../detectors/PredictionReasons';
import { HistoryList } from '../history/HistoryList';
import { CompromisedAssets } from '../memory/CompromisedAssets';
import { EarlierSteps } from '../memory/EarlierSteps';
import { ProposedRules } from '../memory/ProposedRules';
import { CommandButton, DeviceLink, EmptyState, NodeTags, SeverityTag } from '../components/controls';
import { MarkedNotice } from '../components/MarkedNotice';
import { SentenceList, useClock } from '../components/time';
import { RuleLinks } from '../rules/RuleLinks';
import { VERDICT_KEYS } from '../state/commands';
import { getStepNoteKey } from '../state/draft-keys';
import { useEngineQuery } from '../state/engine';
import { useSelectedItem } from '../state/selection-queries';
import { select, useSelection } from '../state/selection';
import { NoteField } from '../components/NoteField';
import { EntityList } from './EntityList';
import { SourceRowViewer } from './SourceRowViewer';

const SHORT_VERDICT_LABELS: Record<Verdict, string> = {
  'true-positive': 'True',
  'false-positive': 'False',
  authorised: 'Authorised',
  escalated: 'Escalate',
};

function StepActions({ node, isChained }: { node: ChainNode; isChained: boolean }) {
  if (node.hypothesis) {
    return (
      <div className="row small">
        <CommandButton command="c">Confirm</CommandButton>
        <CommandButton command="C">Reject</CommandButton>
      </div>
    );
  }
  return (
    <div className="row small" role="group" aria-label="This step only">
      {(Object.keys(VERDICTS) as Verdict[]).map((verdict) => (
        <CommandButton key={verdict} command={VERDICT_KEYS[verdict].toUpperCase()}>
          {SHORT_VERDICT_LABELS[verdict]}
        </CommandButton>
      ))}
      {(node.judgement ?? node.partlyJudged) && <CommandButton command="O">Open again</CommandButton>}
      {node.state === 'greyed' && <CommandButton command="g" />}
      {isChained && <CommandButton command="d" />}
      {isChained && <CommandButton command="s" />}
      <CommandButton command="r">Rule…</CommandButton>
    </div>
  );
}

function PartlyJudged({ alerts, open, judgement }: NonNullable<ChainNode['partlyJudged']> & { alerts: number }) {
  return (
    <p>
      It is open: {formatNumber(alerts - open)} of its alerts {alerts - open === 1 ? 'was' : 'were'} judged (
      {VERDICTS[judgement.verdict].toLowerCase()}), and {formatNumber(open)} {open === 1 ? 'has' : 'have'} no verdict.
    </p>
  );
}

/** The end's date is left out if it is the start's. */
function formatPeriod(clock: Clock, { start, end }: Period): string {
  const from = clock.formatFull(start);
  if (end - start < SECOND) return from;
  const [startDate] = from.split(' ');
  return `${from} to ${clock.formatFull(end).replace(`${startDate} `, '')}`;
}

export function NodeDetail({ id }: { id?: string }) {
  const node = useEngineQuery('node', id === undefined ? undefined : [id]).data;
  const item = useSelectedItem();
  const isTriage = useSelection(({ view }) => view === 'Triage');
  const clock = useClock();
  if (!node) return <EmptyState>Select a row to see its reasons and its original fields.</EmptyState>;
  return (
    <div key={node.id} className="detail scroll" tabIndex={0}>
      <h2>
        <button
          className="link plain"
          title="See or correct what this signature means"
          onClick={() => select({ view: 'Threats', threat: node.threat })}
        >
          {node.threat}
        </button>
      </h2>
      <p>
        {node.source === null ? (
          'on '
        ) : (
          <>
            <DeviceLink name={node.source} /> →{' '}
          </>
        )}
        <DeviceLink name={node.target} /> <SeverityTag severity={node.severity} /> <NodeTags node={node} />
        <br />
        <span className="muted">
          {formatPeriod(clock, node)} ·{' '}
          {node.hypothesis
            ? `${formatPercent(node.hypothesis.confidence)} confidence`
            : formatCount(node.alerts, 'alert')}
        </span>
      </p>
      {node.partlyJudged && <PartlyJudged alerts={node.alerts} {...node.partlyJudged} />}
      <MarkedNotice scope="step" />
      <StepActions node={node} isChained={node.isChained} />
      {!isTriage && (
        <div className="row small">
          <NoteField noteKey={getStepNoteKey(node.id)} />
          {node.isChained && (
            <button onClick={() => select({ view: 'Triage', itemId: node.itemId })}>Show its chain</button>
          )}
        </div>
      )}
      {node.state === 'greyed' && <RuleLinks node={node.id} />}
      <h3>Why</h3>
      <SentenceList sentences={[...node.linkReasons, ...node.reasons]} />
      {item?.nodes.length === 1 && item.nodes[0].id === node.id && (
        <>
          <CompromisedAssets itemId={item.id} />
          <EarlierSteps steps={item.earlierNodes} />
        </>
      )}
      <ProposedRules subject={node.id} />
      {node.entities.length > 0 && (
        <>
          <h3>It names</h3>
          <EntityList entities={node.entities} />
        </>
      )}
      {node.hypothesis?.support?.map((support, i) => (
        <SupportingRecords key={i} support={support} />
      ))}
      {!node.hypothesis && <SourceRowViewer node={node} />}
      <HistoryList subject={node.id} />
    </div>
  );
}
