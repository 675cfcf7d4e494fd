// Attack Flow Builder's own format. It has no schema; this follows the files that the Builder writes.
import { groupIntoLanes } from '../layout/cards';
import { formatEnds, type ExplainedNode } from '../model/chain';
import { formatStepName, isDismissed } from '../model/response';
import { formatIsoTime } from '../model/time';
import { VERDICTS } from '../model/triage';
import { getOrCreate } from '../table/groups';
import { getTacticId } from './attack-ids';
import { createStableUuid } from './stable-uuid';
import { toJsonChunks, formatAuditLines, getOnlyItem, type ExportInput, type Exporter } from './exporter';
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

/** Gives the diagram's objects their ids and places, and joins lines to blocks. Blocks go by a key of our own. */
class Diagram {
  readonly layout: Record<string, number[]> = {};
  /** The blocks and lines, without their anchors, latches and handles. */
  readonly children: string[] = [];
  private readonly latchesByAnchor = new Map<string, string[]>();

  constructor(private readonly chainId: string) {}

  createId(...parts: (string | number)[]): string {
    return createStableUuid('afb', this.chainId, ...parts);
  }

  place(key: string, column: number, row: number): void {
    this.layout[this.createId(key)] = [column * SPACING.x, row * SPACING.y];
  }

  /** Its blocks must have been placed, and not yet created. */
  createLine(from: string, to: string, index: number): object[] {
    const isDownward = this.layout[this.createId(from)][0] === this.layout[this.createId(to)][0];
    const source = this.attachLatch(this.createId('latch', index, 0), from, isDownward ? BOTTOM : RIGHT);
    const target = this.attachLatch(this.createId('latch', index, 1), to, isDownward ? TOP : LEFT);
    const instance = this.createId('line', index);
    const handle = this.createId('handle', index);
    this.children.push(instance);
    return [
      { id: 'dynamic_line', instance, source, target, handles: [handle] },
      { id: 'generic_latch', instance: source },
      { id: 'generic_latch', instance: target },
      { id: 'generic_handle', instance: handle },
    ];
  }

  createBlock(template: string, key: string, properties: object): object[] {
    const anchors = ANGLES.map((angle) => {
      const instance = this.createId(key, angle);
      const isVertical = angle % 180 >= 60 && angle % 180 <= 120;
      const latches = this.latchesByAnchor.get(instance) ?? [];
      return { id: isVertical ? 'vertical_anchor' : 'horizontal_anchor', instance, latches };
    });
    const block = {
      id: template,
      instance: this.createId(key),
      properties: Object.entries(properties),
      anchors: Object.fromEntries(ANGLES.map((angle, i) => [angle, anchors[i].instance])),
    };
    this.children.push(block.instance);
    return [block, ...anchors];
  }

  private attachLatch(latch: string, block: string, angle: number): string {
    getOrCreate(this.latchesByAnchor, this.createId(block, angle), () => []).push(latch);
    this.layout[latch] = this.layout[this.createId(block)];
    return latch;
  }
}

/** The Builder reads only `ttp`, but its own files have the ids beside it too. */
function toActionProperties(node: ExplainedNode): object {
  const tactic = getTacticId(node) ?? null;
  const technique = node.technique ?? null;
  return {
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
  };
}

function writeAfb(input: ExportInput): string[] {
  const item = getOnlyItem(input);
  const diagram = new Diagram(item.id);
  groupIntoLanes(item.nodes).forEach(({ cards }, lane) =>
    cards.flatMap(({ nodes }) => nodes).forEach(({ id }, row) => diagram.place(id, lane, row)),
  );
  // Each verdict is a note above the chain, which points at the first of its steps.
  const notes = groupByJudgement(item.nodes).map(({ judgement, nodes }, i) => ({
    from: `note ${i}`,
    to: nodes[0].id,
    judgement,
  }));
  notes.forEach(({ from }, i) => diagram.place(from, i, -1));

  const lines = [...item.edges, ...notes].flatMap(({ from, to }, i) => diagram.createLine(from, to, i));
  const actions = item.nodes.flatMap((node) => diagram.createBlock('action', node.id, toActionProperties(node)));
  const verdicts = notes.flatMap(({ from, judgement }) =>
    diagram.createBlock('note', from, {
      abstract: VERDICTS[judgement.verdict],
      content: describeJudgement(judgement),
      authors: [],
    }),
  );
  const flow = {
    id: 'flow',
    instance: diagram.createId('flow'),
    properties: Object.entries({
      name: item.title,
      description: [item.account, ...formatAuditLines(input.audit)].join('\n'),
      author: Object.entries({ name: 'Greychain', identity_class: 'system', contact_information: null }),
      scope: 'incident',
      external_references: [],
      created: formatIsoTime(item.end),
    }),
    objects: diagram.children,
  };
  return toJsonChunks({
    schema: 'attack_flow_v2',
    theme: 'dark_theme',
    objects: [flow, ...lines, ...actions, ...verdicts],
    layout: diagram.layout,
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
