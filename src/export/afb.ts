// Attack Flow Builder's own format. It has no schema; this follows the files that the Builder writes.
import { groupIntoLanes } from '../layout/cards';
import { formatEnds, type ExplainedNode } from '../model/chain';
import { isDismissed } from '../model/response';
import { formatIsoTime } from '../model/time';
import { VERDICTS } from '../model/triage';
import { getTacticId } from './attack-ids';
import { createStableUuid } from './stable-uuid';
import {
  toJsonChunks,
  formatAuditLines,
  formatStepName,
  getOnlyItem,
  type ExportInput,
  type Exporter,
} from './exporter';
import { describeJudgement, groupByJudgement } from './judgements';

/** A block has an anchor every 30 degrees, anticlockwise from its right side. */
const ANGLES = Array.from({ length: 12 }, (_, i) => 30 * i);
const RIGHT = 0;
const TOP = 90;
const LEFT = 180;
const BOTTOM = 270;
const SPACING = { x: 520, y: 460 };

/** On the Builder's own scale. */
function rateConfidence(node: ExplainedNode): string | null {
  if (node.state === 'recovered') return 'speculative';
  if (isDismissed(node)) return 'very-doubtful';
  return node.judgement?.verdict === 'true-positive' ? 'certain' : null;
}

function writeAfb(input: ExportInput): string[] {
  const item = getOnlyItem(input);
  const uuid = (...parts: (string | number)[]): string => createStableUuid('afb', item.id, ...parts);
  const positions = new Map(
    groupIntoLanes(item.nodes).flatMap(({ cards }, lane) =>
      cards
        .flatMap(({ nodes }) => nodes)
        .map(({ id }, row): [string, number[]] => [id, [lane * SPACING.x, row * SPACING.y]]),
    ),
  );
  // Each verdict is a note above the chain, which points at the first of its steps.
  const notes = groupByJudgement(item.nodes).map(({ judgement, nodes }, i) => ({
    from: `note ${i}`,
    to: nodes[0].id,
    judgement,
  }));
  notes.forEach(({ from }, i) => positions.set(from, [i * SPACING.x, -SPACING.y]));
  const arrows = [...item.edges, ...notes];
  const layout = Object.fromEntries([...positions].map(([id, position]) => [uuid(id), position]));
  const latchesAt = new Map<string, string[]>();

  const lines = arrows.flatMap(({ from, to }, i) => {
    const isDownward = positions.get(from)?.[0] === positions.get(to)?.[0];
    const ends = [
      [from, isDownward ? BOTTOM : RIGHT],
      [to, isDownward ? TOP : LEFT],
    ] as const;
    const [source, target] = ends.map(([node, angle], end) => {
      const latch = uuid('latch', i, end);
      const anchor = uuid(node, angle);
      latchesAt.set(anchor, [...(latchesAt.get(anchor) ?? []), latch]);
      layout[latch] = layout[uuid(node)];
      return latch;
    });
    return [
      { id: 'dynamic_line', instance: uuid('line', i), source, target, handles: [uuid('handle', i)] },
      { id: 'generic_latch', instance: source },
      { id: 'generic_latch', instance: target },
      { id: 'generic_handle', instance: uuid('handle', i) },
    ];
  });

  function createBlock(template: string, key: string, properties: object): object[] {
    const anchors = ANGLES.map((angle) => ({
      id: angle % 180 >= 60 && angle % 180 <= 120 ? 'vertical_anchor' : 'horizontal_anchor',
      instance: uuid(key, angle),
      latches: latchesAt.get(uuid(key, angle)) ?? [],
    }));
    const block = {
      id: template,
      instance: uuid(key),
      properties: Object.entries(properties),
      anchors: Object.fromEntries(ANGLES.map((angle) => [angle, uuid(key, angle)])),
    };
    return [block, ...anchors];
  }

  const actions = item.nodes.flatMap((node) => {
    const tactic = getTacticId(node) ?? null;
    const technique = node.technique ?? null;
    return createBlock('action', node.id, {
      name: formatStepName(node),
      tactic_id: tactic,
      tactic_ref: null,
      technique_id: technique,
      technique_ref: null,
      description: `${formatEnds(node)}. ${node.judgement ? `${VERDICTS[node.judgement.verdict]}.` : node.reasons[0]}`,
      confidence: rateConfidence(node),
      execution_start: formatIsoTime(node.start),
      execution_end: formatIsoTime(node.end),
      ttp: Object.entries({ tactic, technique }),
    });
  });
  const verdicts = notes.flatMap(({ from, judgement }) =>
    createBlock('note', from, {
      abstract: VERDICTS[judgement.verdict],
      content: describeJudgement(judgement),
      authors: [],
    }),
  );

  const flow = {
    id: 'flow',
    instance: uuid('flow'),
    properties: Object.entries({
      name: item.title,
      description: [item.account, ...formatAuditLines(input.audit)].join('\n'),
      author: Object.entries({ name: 'Greychain', identity_class: 'system', contact_information: null }),
      scope: 'incident',
      external_references: [],
      created: formatIsoTime(item.end),
    }),
    objects: [...arrows.map((_, i) => uuid('line', i)), ...[...positions.keys()].map((id) => uuid(id))],
  };
  return toJsonChunks({
    schema: 'attack_flow_v2',
    theme: 'dark_theme',
    objects: [flow, ...lines, ...actions, ...verdicts],
    layout,
    camera: { x: SPACING.x, y: SPACING.y, k: 0.4 },
  });
}

export const afbExporter: Exporter = {
  id: 'afb',
  label: 'Attack Flow Builder',
  extension: 'afb',
  type: 'application/json',
  takes: 'top',
  single: true,
  write: writeAfb,
};
