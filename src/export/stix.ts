// STIX 2.1 with Attack Flow 2.0: https://center-for-threat-informed-defense.github.io/attack-flow/language/
import { endsOf } from '../model/chain';
import { isoTime } from '../model/time';
import { tacticIdOf, uuidFor } from './attack-ids';
import { asJson, auditLines, markedName, onlyStory, type Dossier, type Exporter } from './exporter';

const EXTENSION = 'extension-definition--fb9c968a-745b-4ade-9b25-c324172197f4';
const EXTENSION_AUTHOR = 'identity--d673f8cb-c168-42da-8ed4-0cb26725f86c';
const EXTENSION_DATE = '2022-08-02T19:34:35.143Z';

/** Every Attack Flow bundle must carry the extension's definition and its author. */
const EXTENSION_OBJECTS = [
  {
    type: 'extension-definition',
    id: EXTENSION,
    name: 'Attack Flow',
    schema: 'https://center-for-threat-informed-defense.github.io/attack-flow/stix/attack-flow-schema-2.0.0.json',
    version: '2.0.0',
    extension_types: ['new-sdo'],
  },
  {
    type: 'identity',
    id: EXTENSION_AUTHOR,
    name: 'MITRE Center for Threat-Informed Defense',
    identity_class: 'organization',
  },
].map((object) => ({
  ...object,
  spec_version: '2.1',
  created: EXTENSION_DATE,
  modified: EXTENSION_DATE,
  created_by_ref: EXTENSION_AUTHOR,
}));

function write(dossier: Dossier): string[] {
  const story = onlyStory(dossier);
  const idOf = (type: string, key = ''): string => `${type}--${uuidFor(type, story.id, key)}`;
  // Dated by the chain, not by the clock, so that the same case gives the same bytes.
  const common = {
    spec_version: '2.1',
    created: isoTime(story.start),
    modified: isoTime(Math.max(story.end, story.judgement?.at ?? 0)),
  };
  const flowObject = (type: string, key: string, properties: object) => ({
    type,
    id: idOf(type, key),
    ...common,
    created_by_ref: idOf('identity'),
    ...properties,
    extensions: { [EXTENSION]: { extension_type: 'new-sdo' } },
  });
  const effects = new Map(story.nodes.map(({ id }): [string, string[]] => [id, []]));
  for (const { from, to } of story.edges) effects.get(from)?.push(idOf('attack-action', to));
  const caused = new Set(story.edges.map(({ to }) => to));
  const devices = new Set(story.nodes.flatMap(({ source, target }) => [source ?? [], target].flat()));

  const objects = [
    ...EXTENSION_OBJECTS,
    { type: 'identity', id: idOf('identity'), ...common, name: 'Greychain', identity_class: 'system' },
    flowObject('attack-flow', '', {
      name: story.title,
      description: [story.account, ...auditLines(dossier.audit)].join('\n'),
      scope: 'incident',
      labels: story.judgement && [story.judgement.verdict],
      start_refs: story.nodes
        .filter(({ id }, i) => i === 0 || !caused.has(id))
        .map(({ id }) => idOf('attack-action', id)),
    }),
    ...story.nodes.map((node) =>
      flowObject('attack-action', node.id, {
        name: markedName(node),
        description: [`${node.threat} ${endsOf(node)}.`, ...node.reasons].join(' '),
        tactic_id: tacticIdOf(node),
        technique_id: node.technique,
        execution_start: isoTime(node.start),
        execution_end: isoTime(node.end),
        confidence: node.hypothesis && Math.round(100 * node.hypothesis.confidence),
        labels: node.state === 'recovered' ? ['recovered', 'inferred'] : [node.state],
        asset_refs: [idOf('attack-asset', node.target)],
        // An empty list is invalid.
        effect_refs: effects.get(node.id)?.length ? effects.get(node.id) : undefined,
      }),
    ),
    ...[...devices].map((name) => flowObject('attack-asset', name, { name })),
  ];
  return asJson({ type: 'bundle', id: idOf('bundle'), objects });
}

export const stix: Exporter = {
  id: 'stix',
  label: 'STIX 2.1 with Attack Flow',
  extension: 'stix.json',
  type: 'application/stix+json',
  takes: 'top',
  single: true,
  write,
};
