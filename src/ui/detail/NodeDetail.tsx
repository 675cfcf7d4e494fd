import type { Node } from '../../model/chain';
import { VERDICTS, type Verdict } from '../../model/triage';
import { counted, numeral, percent } from '../../model/words';
import { Supporting } from '../detectors/Why';
import { HistoryList } from '../history/HistoryList';
import { Compromised } from '../memory/Compromised';
import { EarlierSteps } from '../memory/EarlierSteps';
import { ProposedRules } from '../memory/ProposedRules';
import { CommandButton, DeviceLink, Empty, NodeTags, SeverityTag } from '../parts/controls';
import { MarkedNotice } from '../parts/MarkedNotice';
import { Sentences, useClock } from '../parts/time';
import { RuleLinks } from '../rules/RuleLinks';
import { VERDICT_KEYS } from '../state/commands';
import { useAnswer } from '../state/engine';
import { useStory } from '../state/reading';
import { select, useSelection } from '../state/selection';
import { NoteField } from '../triage/NoteField';
import { Entities } from './Entities';
import { Evidence } from './Evidence';

const SHORT: Record<Verdict, string> = {
  'true-positive': 'True',
  'false-positive': 'False',
  authorised: 'Authorised',
  escalated: 'Escalate',
};

function Actions({ node, isChained }: { node: Node; isChained: boolean }) {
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
          {SHORT[verdict]}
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

function PartlyJudged({ alerts, open, judgement }: NonNullable<Node['partlyJudged']> & { alerts: number }) {
  return (
    <p>
      It is open: {numeral(alerts - open)} of its alerts {alerts - open === 1 ? 'was' : 'were'} judged (
      {VERDICTS[judgement.verdict].toLowerCase()}), and {numeral(open)} {open === 1 ? 'has' : 'have'} no verdict.
    </p>
  );
}

export function NodeDetail({ id }: { id?: string }) {
  const node = useAnswer('node', id === undefined ? undefined : [id]).data;
  const story = useStory();
  const isTriage = useSelection(({ view }) => view === 'Triage');
  const clock = useClock();
  if (!node) return <Empty>Select a row to see its reasons and its original fields.</Empty>;
  const links = story?.edges.filter(({ to }) => to === node.id).map(({ reason }) => reason) ?? [];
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
          {clock.full(node.start)}
          {node.end - node.start >= 1000 &&
            ` to ${clock.full(node.end).replace(clock.full(node.start).slice(0, 11), '')}`}{' '}
          · {node.hypothesis ? `${percent(node.hypothesis.confidence)} confidence` : counted(node.alerts, 'alert')}
        </span>
      </p>
      {node.partlyJudged && <PartlyJudged alerts={node.alerts} {...node.partlyJudged} />}
      <MarkedNotice scope="step" />
      <Actions node={node} isChained={node.isChained} />
      {!isTriage && (
        <div className="row small">
          <NoteField noteKey={node.id} />
          {node.isChained && (
            <button onClick={() => select({ view: 'Triage', story: node.story })}>Show its chain</button>
          )}
        </div>
      )}
      {node.state === 'greyed' && <RuleLinks node={node.id} />}
      <h3>Why</h3>
      <Sentences of={[...(node.hypothesis ? [] : links), ...node.reasons]} />
      {story?.nodes.length === 1 && story.nodes[0].id === node.id && (
        <>
          <Compromised story={story.id} />
          <EarlierSteps steps={story.earlier} />
        </>
      )}
      <ProposedRules subject={node.id} />
      {node.entities.length > 0 && (
        <>
          <h3>It names</h3>
          <Entities of={node.entities} />
        </>
      )}
      {node.hypothesis?.support?.map((support, i) => (
        <Supporting key={i} support={support} />
      ))}
      {!node.hypothesis && <Evidence node={node} />}
      <HistoryList subject={node.id} />
    </div>
  );
}
