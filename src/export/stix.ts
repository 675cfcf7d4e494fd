// STIX 2.1 with Attack Flow 2.0: https://center-for-threat-informed-defense.github.io/attack-flow/language/
import { formatEnds, type ExplainedNode } from '../model/chain';
import { formatStepName, EXPOSURE_LABELS, type Incident } from '../model/response';
import { formatIsoTime } from '../model/time';
import { VERDICTS, type Verdict } from '../model/triage';
import { distinct } from '../table/sets';
import { getTacticId } from './attack-ids';
import { createStableUuid } from './stable-uuid';
import { toJsonChunks, formatAuditLines, getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { groupByJudgement } from './judgements';
import { describeMeasure, describeObservable } from './outline';
import { createAssetObservable, createStixObservable } from './stix-observables';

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

/** An opinion is on whether the step is part of an attack. */
const OPINIONS: Record<Verdict, string> = {
  'true-positive': 'strongly-agree',
  escalated: 'agree',
  authorised: 'disagree',
  'false-positive': 'strongly-disagree',
};

/** An observable is tied to no more of its steps than this, since a scan may have thousands. */
const MAX_RELATIONSHIPS = 20;

interface StixObject {
  id: string;
}

/** STIX allows no empty list. */
const omitIfEmpty = <T>(items: T[] = []): T[] | undefined => (items.length ? items : undefined);

/** Makes one incident's objects. They are dated by the chain, not by the clock, so the same case gives the same bytes. */
class StixObjectFactory {
  private readonly modified: number;

  constructor(readonly incident: Incident) {
    const changes = [
      ...incident.nodes.map(({ judgement }) => judgement?.at),
      ...incident.measures.map(({ done }) => done?.at),
    ];
    this.modified = changes.reduce<number>((latest, at = 0) => Math.max(latest, at), incident.end);
  }

  id(type: string, key = ''): string {
    return `${type}--${createStableUuid(type, this.incident.id, key)}`;
  }

  create(type: string, key: string, properties: object): StixObject {
    const common = {
      type,
      id: this.id(type, key),
      spec_version: '2.1',
      created: formatIsoTime(this.incident.start),
      modified: formatIsoTime(this.modified),
      created_by_ref: this.id('identity'),
    };
    return { ...common, ...properties };
  }

  createInFlow(type: string, key: string, properties: object): StixObject {
    return this.create(type, key, { ...properties, extensions: { [EXTENSION]: { extension_type: 'new-sdo' } } });
  }

  relate(source: string, target: string): StixObject {
    return this.create('relationship', `${source} ${target}`, {
      relationship_type: 'related-to',
      source_ref: source,
      target_ref: target,
    });
  }
}

function createFlow(factory: StixObjectFactory, input: ExportInput): StixObject[] {
  const { title, account, judgement, nodes, edges } = factory.incident;
  const effects = new Map(nodes.map(({ id }): [string, string[]] => [id, []]));
  for (const { from, to } of edges) effects.get(from)?.push(factory.id('attack-action', to));
  const caused = new Set(edges.map(({ to }) => to));
  const listLabels = (node: ExplainedNode): string[] =>
    node.state === 'recovered' ? ['recovered', 'inferred'] : [node.state, node.judgement?.verdict ?? []].flat();
  return [
    factory.createInFlow('attack-flow', '', {
      name: title,
      description: [account, ...formatAuditLines(input.audit)].join('\n'),
      scope: 'incident',
      labels: judgement && [judgement.verdict],
      start_refs: nodes
        .filter(({ id }, i) => i === 0 || !caused.has(id))
        .map(({ id }) => factory.id('attack-action', id)),
    }),
    ...nodes.map((node) =>
      factory.createInFlow('attack-action', node.id, {
        name: formatStepName(node),
        description: [`${node.threat} ${formatEnds(node)}.`, ...node.reasons].join(' '),
        tactic_id: getTacticId(node),
        technique_id: node.technique,
        execution_start: formatIsoTime(node.start),
        execution_end: formatIsoTime(node.end),
        confidence: node.hypothesis && Math.round(100 * node.hypothesis.confidence),
        labels: listLabels(node),
        asset_refs: [factory.id('attack-asset', node.target)],
        effect_refs: omitIfEmpty(effects.get(node.id)),
      }),
    ),
  ];
}

function createAssets(factory: StixObjectFactory): StixObject[] {
  const { nodes, assets } = factory.incident;
  const assetsByName = new Map(assets.map((asset) => [asset.name, asset]));
  const ends = nodes.flatMap(({ source, target }) => [source ?? [], target].flat());
  return distinct([...ends, ...assetsByName.keys()]).flatMap((name) => {
    const asset = assetsByName.get(name);
    const observable = asset && createAssetObservable(asset);
    const description = asset && EXPOSURE_LABELS[asset.exposure];
    const object = factory.createInFlow('attack-asset', name, { name, description, object_ref: observable?.id });
    return observable ? [object, observable] : [object];
  });
}

function createObservables(factory: StixObjectFactory): StixObject[] {
  return factory.incident.observables.flatMap((observable) => {
    const { object, pattern } = createStixObservable(observable);
    const relationships = observable.nodes
      .slice(0, MAX_RELATIONSHIPS)
      .map((node) => factory.relate(factory.id('attack-action', node), object.id));
    if (!observable.isIndicator) return [object, ...relationships];
    const indicator = factory.create('indicator', object.id, {
      name: observable.value,
      description: describeObservable(observable),
      indicator_types: ['malicious-activity'],
      pattern,
      pattern_type: 'stix',
      valid_from: formatIsoTime(observable.start),
    });
    return [object, ...relationships, indicator, factory.relate(indicator.id, object.id)];
  });
}

function createVerdicts(factory: StixObjectFactory): StixObject[] {
  return groupByJudgement(factory.incident.nodes).flatMap(({ judgement: { verdict, by, at, note }, nodes }) => {
    const key = `${at} ${nodes[0].id}`;
    const common = {
      created: formatIsoTime(at),
      modified: formatIsoTime(at),
      authors: by ? [by] : undefined,
      object_refs: nodes.map(({ id }) => factory.id('attack-action', id)),
    };
    return [
      factory.create('opinion', key, { ...common, opinion: OPINIONS[verdict], explanation: VERDICTS[verdict] }),
      ...(note ? [factory.create('note', key, { ...common, abstract: VERDICTS[verdict], content: note })] : []),
    ];
  });
}

function createMeasures(factory: StixObjectFactory): StixObject[] {
  return factory.incident.measures.flatMap((measure) => {
    const course = factory.create('course-of-action', measure.id, {
      name: measure.title,
      description: describeMeasure(measure),
      labels: [measure.done ? 'done' : 'proposed'],
    });
    const about = measure.node ? factory.id('attack-action', measure.node) : factory.id('attack-flow');
    return [course, factory.relate(course.id, about)];
  });
}

function writeStixBundle(input: ExportInput): string[] {
  const factory = new StixObjectFactory(getOnlyIncident(input));
  const objects = [
    ...EXTENSION_OBJECTS,
    factory.create('identity', '', { name: 'Greychain', identity_class: 'system' }),
    ...createFlow(factory, input),
    ...createAssets(factory),
    ...createObservables(factory),
    ...createVerdicts(factory),
    ...createMeasures(factory),
  ];
  // Devices of two sites may have one address, and so one observable.
  const unique = new Map(objects.map((object) => [object.id, object]));
  return toJsonChunks({ type: 'bundle', id: factory.id('bundle'), objects: [...unique.values()] });
}

export const stixExporter: Exporter = {
  id: 'stix',
  label: 'STIX 2.1 with Attack Flow',
  extension: 'stix.json',
  type: 'application/stix+json',
  takes: 'top',
  single: true,
  write: writeStixBundle,
};
