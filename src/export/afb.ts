// Attack Flow Builder's own format. It has no schema; this follows the files that the Builder writes.
import { lanesOf } from '../layout/cards';
import { endsOf } from '../model/chain';
import { isoTime } from '../model/time';
import { tacticIdOf, uuidFor } from './attack-ids';
import { asJson, auditLines, markedName, onlyStory, type Dossier, type Exporter } from './exporter';

/** A block has an anchor every 30 degrees, anticlockwise from its right side. */
const ANGLES = Array.from({ length: 12 }, (_, i) => 30 * i);
const [RIGHT, TOP, LEFT, BOTTOM] = [0, 90, 180, 270];
const SPACING = { x: 520, y: 460 };

function write(dossier: Dossier): string[] {
  const story = onlyStory(dossier);
  const uuid = (...parts: (string | number)[]): string => uuidFor('afb', story.id, ...parts);
  const positions = new Map(
    lanesOf(story.nodes).flatMap(({ cards }, lane) =>
      cards
        .flatMap(({ nodes }) => nodes)
        .map(({ id }, row): [string, number[]] => [id, [lane * SPACING.x, row * SPACING.y]]),
    ),
  );
  const layout = Object.fromEntries([...positions].map(([id, position]) => [uuid(id), position]));
  const latchesAt = new Map<string, string[]>();

  const lines = story.edges.flatMap(({ from, to }, i) => {
    const isDownward = positions.get(from)?.[0] === positions.get(to)?.[0];
    const ends = [
      [from, isDownward ? BOTTOM : RIGHT],
      [to, isDownward ? TOP : LEFT],
    ] as const;
    const [source, target] = ends.map(([node, angle], end) => {
      const [latch, anchor] = [uuid('latch', i, end), uuid(node, angle)];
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

  const blocks = story.nodes.flatMap((node) => {
    const [tactic = null, technique = null] = [tacticIdOf(node), node.technique];
    const properties = Object.entries({
      name: markedName(node),
      tactic_id: tactic,
      tactic_ref: null,
      technique_id: technique,
      technique_ref: null,
      description: `${endsOf(node)}. ${node.reasons[0]}`,
      confidence: node.state === 'recovered' ? 'speculative' : null,
      execution_start: isoTime(node.start),
      execution_end: isoTime(node.end),
      ttp: Object.entries({ tactic, technique }),
    });
    const anchors = ANGLES.map((angle) => ({
      id: angle % 180 >= 60 && angle % 180 <= 120 ? 'vertical_anchor' : 'horizontal_anchor',
      instance: uuid(node.id, angle),
      latches: latchesAt.get(uuid(node.id, angle)) ?? [],
    }));
    return [
      {
        id: 'action',
        instance: uuid(node.id),
        properties,
        anchors: Object.fromEntries(ANGLES.map((angle) => [angle, uuid(node.id, angle)])),
      },
      ...anchors,
    ];
  });

  const flow = {
    id: 'flow',
    instance: uuid('flow'),
    properties: Object.entries({
      name: story.title,
      description: [story.account, ...auditLines(dossier.audit)].join('\n'),
      author: Object.entries({ name: 'Greychain', identity_class: 'system', contact_information: null }),
      scope: 'incident',
      external_references: [],
      created: isoTime(story.end),
    }),
    objects: [...story.edges.map((_, i) => uuid('line', i)), ...story.nodes.map(({ id }) => uuid(id))],
  };
  return asJson({
    schema: 'attack_flow_v2',
    theme: 'dark_theme',
    objects: [flow, ...lines, ...blocks],
    layout,
    camera: { x: SPACING.x, y: SPACING.y, k: 0.4 },
  });
}

export const afb: Exporter = {
  id: 'afb',
  label: 'Attack Flow Builder',
  extension: 'afb',
  type: 'application/json',
  takes: 'top',
  single: true,
  write,
};
