import type { ChainNode } from '../../model/chain';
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
import { useEngineQuery } from '../state/engine';
import { useSelectedItem } from '../state/selection-queries';
import { select, useSelection } from '../state/selection';
import { NoteField } from '../triage/NoteField';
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

export function NodeDetail({ id }: { id?: string }) {
  const node = useEngineQuery('node', id === undefined ? undefined : [id]).data;
  const item = useSelectedItem();
  const isTriage = useSelection(({ view }) => view === 'Triage');
  const clock = useClock();
  if (!node) return <EmptyState>Select a row to see its reasons and its original fields.</EmptyState>;
  const links = item?.edges.filter(({ to }) => to === node.id).map(({ reason }) => reason) ?? [];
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
        <DeviceLink name={node.target} /> <SeverityTag of={node.severity} /> <NodeTags node={node} />
        <br />
        <span className="muted">
          {clock.formatFull(node.start)}
          {node.end - node.start >= 1000 &&
            ` to ${clock.formatFull(node.end).replace(clock.formatFull(node.start).slice(0, 11), '')}`}{' '}
          ·{' '}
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
          <NoteField noteKey={node.id} />
          {node.isChained && (
            <button onClick={() => select({ view: 'Triage', item: node.item })}>Show its chain</button>
          )}
        </div>
      )}
      {node.state === 'greyed' && <RuleLinks node={node.id} />}
      <h3>Why</h3>
      <SentenceList of={[...(node.hypothesis ? [] : links), ...node.reasons]} />
      {item?.nodes.length === 1 && item.nodes[0].id === node.id && (
        <>
          <CompromisedAssets item={item.id} />
          <EarlierSteps steps={item.earlier} />
        </>
      )}
      <ProposedRules subject={node.id} />
      {node.entities.length > 0 && (
        <>
          <h3>It names</h3>
          <EntityList of={node.entities} />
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
