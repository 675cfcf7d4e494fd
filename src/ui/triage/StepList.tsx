import { memo, useMemo, useState } from 'react';
import { getStepTime } from '../../layout/cards';
import { formatEnds, type ChainNode } from '../../model/chain';
import { formatCount, formatNumber } from '../../model/format';
import { shortenNames } from '../../model/short-names';
import type { InboxItemView } from '../../worker/api';
import { DeviceLink, NodeTags } from '../components/controls';
import { keepInView } from '../components/keep-in-view';
import { useClock } from '../components/time';
import { useFirstRows } from '../components/useFirstRows';
import { findPartySteps } from '../state/diagram';
import { select, useSelection } from '../state/selection';

const STEPS_PER_PAGE = 120;

interface StepProps {
  node: ChainNode;
  /** Its place in the chain, as on its card. */
  number: number;
  /** With short host names. */
  ends: string;
  isSelected: boolean;
  isFirst: boolean;
}

const Step = memo(function Step({ node, number, ends, isSelected, isFirst }: StepProps) {
  const clock = useClock();
  const isMarked = useSelection(({ marked }) => marked.nodes.includes(node.id));
  const [day, time] = clock.formatShort(getStepTime(node)).split(' ');
  // A recovered step has only the time by which it must have happened.
  const [upper, lower] = node.state === 'recovered' ? ['by', time] : [time, day];
  return (
    <li ref={isSelected ? keepInView : undefined} className={`step ${node.state}${isSelected ? ' selected' : ''}`}>
      <button
        aria-current={isSelected || undefined}
        tabIndex={isSelected || isFirst ? 0 : -1}
        onClick={() => select({ nodeId: isSelected ? undefined : node.id, alert: undefined })}
      >
        <time>{upper}</time>{' '}
        <span className="title two-lines" title={node.threat}>
          {isMarked && '☑ '}
          <span className="muted">{number}.</span> {node.threat}
        </span>{' '}
        <span className="meta">{lower}</span>{' '}
        <span className="meta">
          <span title={formatEnds(node)}>{ends}</span>
          {node.alerts > 1 && ` · ${formatNumber(node.alerts)}×`} <NodeTags node={node} />
        </span>
      </button>
    </li>
  );
});

/** The same steps as the diagram has, as text. */
export function StepList({ item }: { item: InboxItemView }) {
  const selected = useSelection(({ nodeId }) => nodeId);
  const party = useSelection((selection) => selection.party);
  const [pages, setPages] = useState(1);
  const partySteps = findPartySteps(item, party);
  const nodes = partySteps ?? item.nodes;
  const numbers = useMemo(() => new Map(item.nodes.map(({ id }, place) => [id, place + 1])), [item]);
  const shorten = useMemo(
    () => shortenNames(item.nodes.flatMap(({ source, target }) => [source ?? '', target])),
    [item],
  );
  const shown = Math.max(pages * STEPS_PER_PAGE, nodes.findIndex(({ id }) => id === selected) + 2);
  const drawn = useFirstRows(nodes.slice(0, shown), ({ id }) => id === selected);
  return (
    <div className="steps scroll">
      {party !== undefined && partySteps && (
        <p role="status" className="narrowed">
          <span>
            {formatNumber(nodes.length)} of {formatCount(item.nodes.length, 'step')}, with <DeviceLink name={party} />
            <small>A verdict without Shift is for all {formatNumber(item.nodes.length)}.</small>
          </span>
          <button className="chip" onClick={() => select({ diagram: 'overview' })}>
            Overview
          </button>
        </p>
      )}
      <ol aria-label="Steps">
        {drawn.map((node, i) => (
          <Step
            key={node.id}
            node={node}
            number={numbers.get(node.id) ?? 0}
            ends={formatEnds({ source: node.source && shorten(node.source), target: shorten(node.target) })}
            isSelected={node.id === selected}
            isFirst={i === 0}
          />
        ))}
      </ol>
      {nodes.length > shown && (
        <button className="more" onClick={() => setPages(2 * pages)}>
          Show more of the {formatNumber(nodes.length)}
        </button>
      )}
    </div>
  );
}
