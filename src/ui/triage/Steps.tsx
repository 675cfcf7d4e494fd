import { memo, useMemo, useState } from 'react';
import { endsOf, type Node } from '../../model/chain';
import { counted, numeral } from '../../model/words';
import type { StoryView } from '../../worker/api';
import { DeviceLink, NodeTags } from '../parts/controls';
import { reveal } from '../parts/reveal';
import { useClock } from '../parts/time';
import { narrowSteps } from '../state/picture';
import { select, useSelection } from '../state/selection';

const PAGE = 120;

interface StepProps {
  node: Node;
  /** Its place in the chain, as on its card. */
  number: number;
  isSelected: boolean;
  isFirst: boolean;
}

const Step = memo(function Step({ node, number, isSelected, isFirst }: StepProps) {
  const clock = useClock();
  const isMarked = useSelection(({ marked }) => marked.nodes.includes(node.id));
  return (
    <li ref={isSelected ? reveal : undefined} className={`step ${node.state}${isSelected ? ' selected' : ''}`}>
      <button
        aria-current={isSelected || undefined}
        tabIndex={isSelected || isFirst ? 0 : -1}
        onClick={() => select({ node: isSelected ? undefined : node.id, alert: undefined })}
      >
        <time>{node.state === 'recovered' ? '?' : clock.short(node.start).slice(6)}</time>{' '}
        <span className="title" title={node.threat}>
          {isMarked && '☑ '}
          <span className="muted">{number}.</span> {node.threat}
        </span>{' '}
        <span className="meta">{node.state !== 'recovered' && clock.short(node.start).slice(0, 5)}</span>{' '}
        <span className="meta">
          {endsOf(node)}
          {node.alerts > 1 && ` · ${numeral(node.alerts)}×`} <NodeTags node={node} />
        </span>
      </button>
    </li>
  );
});

/** The graph's twin in text. */
export function Steps({ story }: { story: StoryView }) {
  const selected = useSelection(({ node }) => node);
  const party = useSelection((selection) => selection.party);
  const [pages, setPages] = useState(1);
  const nodes = narrowSteps(story, party);
  const numbers = useMemo(() => new Map(story.nodes.map(({ id }, place) => [id, place + 1])), [story]);
  const shown = Math.max(pages * PAGE, nodes.findIndex(({ id }) => id === selected) + 2);
  return (
    <div className="steps scroll">
      {party !== undefined && (
        <p role="status" className="narrowed">
          <span>
            {numeral(nodes.length)} of {counted(story.nodes.length, 'step')}, with <DeviceLink name={party} />. A
            verdict without Shift is for all {numeral(story.nodes.length)}.
          </span>
          <button className="chip" onClick={() => select({ picture: 'overview' })}>
            Overview
          </button>
        </p>
      )}
      <ol aria-label="Steps">
        {nodes.slice(0, shown).map((node, i) => (
          <Step
            key={node.id}
            node={node}
            number={numbers.get(node.id) ?? 0}
            isSelected={node.id === selected}
            isFirst={i === 0}
          />
        ))}
      </ol>
      {nodes.length > shown && (
        <button className="more" onClick={() => setPages(2 * pages)}>
          Show more of the {numeral(nodes.length)}
        </button>
      )}
    </div>
  );
}
