// What the tools that read our exports accept. Each check throws at the first fault.
// The STIX schemas are OASIS's and MITRE's own files. The other makers publish no package for Node, so their rules are
// restated here from the source named above each, as far as we use them, and allow no other field.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tsvParse } from 'd3';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { z } from 'zod';

const text = z.string().min(1);
const texts = z.array(text);
const shortText = (maxLength) => text.max(maxLength);
const strict = z.strictObject;
const isUnique = (keys) => new Set(keys).size === keys.length;

// MISP/MISP: format/2.5/schema.json, and app/Lib/Tools/AttributeValidationTool.php for each type's values.
// MISP/PyMISP: pymisp/data/schema.json for what is required, and describeTypes.json for each category's types.
const ipAddress = z.ipv4().or(z.ipv6());
const oneLine = z.string().regex(/^[^\n]+$/);
const hexDigits = (length) => z.hex().length(length);
const MISP_VALUES = {
  'Network activity': {
    'ip-src': ipAddress,
    'ip-dst': ipAddress,
    'mac-address': z.string().regex(/^([\da-f]{2}:?){6}$/),
    domain: z.string().regex(/^[\w.-]+\.[a-z\d-]{2,}$/),
    url: oneLine,
    email: z.string().regex(/^.\S*@.*\..*$/),
  },
  'Payload delivery': {
    md5: hexDigits(32),
    sha1: hexDigits(40),
    sha256: hexDigits(64),
    sha512: hexDigits(128),
    filename: oneLine,
  },
  'Targeting data': { 'target-machine': oneLine, 'target-user': oneLine },
  Other: { text },
};
const seconds = z.string().regex(/^\d+$/);
const mispAttribute = strict({
  uuid: z.uuid(),
  timestamp: seconds,
  distribution: z.enum(['0', '1', '2', '3', '4', '5']),
  category: text,
  type: text,
  value: text,
  to_ids: z.boolean(),
  comment: text.optional(),
  first_seen: z.iso.datetime().optional(),
  last_seen: z.iso.datetime().optional(),
  disable_correlation: z.boolean().optional(),
}).refine(({ category, type, value }) => MISP_VALUES[category]?.[type]?.safeParse(value).success);
const misp = strict({
  Event: strict({
    uuid: z.uuid(),
    info: text,
    date: z.iso.date(),
    timestamp: seconds,
    threat_level_id: z.enum(['1', '2', '3', '4']),
    analysis: z.enum(['0', '1', '2']),
    distribution: z.enum(['0', '1', '2', '3', '4']),
    published: z.boolean(),
    Tag: z.array(strict({ name: text })).refine((tags) => isUnique(tags.map(({ name }) => name))),
    Attribute: z.array(mispAttribute).refine((all) => isUnique(all.map(({ uuid }) => uuid))),
  }),
});

// StrangeBeeCorp/thehive4go: InputCreateAlert and InputCreateObservable in thehive/api/openapi.yaml
// TheHive-Project/TheHive4py: InputAlert and InputObservable in thehive4py/types
const thehive = strict({
  type: shortText(32),
  source: shortText(32),
  sourceRef: shortText(128),
  title: shortText(512),
  description: shortText(2 ** 20),
  severity: z.int().min(1).max(4),
  date: z.int(),
  tlp: z.int().min(0).max(4),
  pap: z.int().min(0).max(3),
  tags: z.array(shortText(128)),
  observables: z.array(
    strict({
      dataType: z.enum(['ip', 'domain', 'url', 'hash', 'filename', 'mail', 'hostname', 'other']),
      data: text,
      message: shortText(2 ** 20),
      tags: z.array(shortText(128)).optional(),
      ioc: z.boolean(),
      sighted: z.boolean().optional(),
      sightedAt: z.int().optional(),
    }),
  ),
});

// ocsf/ocsf-schema: events/findings/incident_finding.json, and objects/finding_info.json, attack.json and observable.json
const attacks = z.array(
  strict({
    version: text,
    tactic: strict({ uid: z.string().regex(/^TA\d{4}$/), name: text }),
    technique: strict({ uid: z.string().regex(/^T\d{4}$/) }).optional(),
    sub_technique: strict({ uid: z.string().regex(/^T\d{4}\.\d{3}$/) }).optional(),
  }),
);
/** For each enumeration: the field of its caption, and the captions by number, as in 1.5.0. */
const OCSF_CAPTIONS = {
  activity_id: ['activity_name', ['Unknown', 'Create', 'Update', 'Close']],
  severity_id: ['severity', ['Unknown', 'Informational', 'Low', 'Medium', 'High', 'Critical']],
  status_id: ['status', ['Unknown', 'New', 'In Progress', 'On Hold', 'Resolved', 'Closed']],
  verdict_id: ['verdict', ['Unknown', 'False Positive', 'True Positive', 'Disregard', 'Suspicious', 'Benign']],
  type_id: [
    'type',
    [
      'Unknown',
      'Hostname',
      'IP Address',
      'MAC Address',
      'User Name',
      'Email Address',
      'URL String',
      'File Name',
      'Hash',
    ],
  ],
};
const hasRightCaptions = (object) =>
  Object.entries(OCSF_CAPTIONS).every(
    ([id, [field, captions]]) => !(id in object) || object[field] === captions[object[id]],
  );
const ocsf = strict({
  category_uid: z.literal(2),
  category_name: text,
  class_uid: z.literal(2005),
  class_name: text,
  activity_id: z.int().min(1).max(3),
  activity_name: text,
  type_uid: z.int(),
  type_name: text,
  time: z.int(),
  start_time: z.int(),
  end_time: z.int(),
  message: text,
  desc: text,
  severity_id: z.int().min(0).max(6),
  severity: text,
  status_id: z.int().min(1).max(5),
  status: text,
  verdict_id: z.int().min(0).max(10),
  verdict: text,
  comment: text.optional(),
  confidence_score: z.int(),
  assignee: strict({ name: text }).optional(),
  assignee_group: strict({ name: text }).optional(),
  metadata: strict({
    version: text,
    uid: text,
    profiles: z.tuple([z.literal('incident')]),
    product: strict({ name: text, vendor_name: text, version: text }),
  }),
  attacks,
  finding_info_list: z
    .array(
      strict({
        uid: text,
        title: text,
        desc: text,
        types: texts,
        first_seen_time: z.int(),
        last_seen_time: z.int(),
        attacks: attacks.optional(),
      }),
    )
    .min(1),
  // ocsf/ocsf-server's validator rejects a `name` that is not the path of an attribute of the class.
  observables: z.array(strict({ type_id: z.int().min(1).max(8), type: text, value: text }).refine(hasRightCaptions)),
  unmapped: z.object({}),
})
  .refine((event) => event.type_uid === 200500 + event.activity_id && (event.assignee ?? event.assignee_group))
  .refine(hasRightCaptions);

// mitre-attack/attack-navigator: layers/spec/v4.5/layerformat.md, and `deserialize` in nav-app/src/app/classes
const colour = z.string().regex(/^#[\da-f]{6}$/);
const layer = strict({
  name: text,
  versions: strict({ attack: text, navigator: text, layer: z.literal('4.5') }),
  domain: z.enum(['enterprise-attack', 'ics-attack']),
  description: text,
  techniques: z.array(
    strict({
      techniqueID: z.string().regex(/^T\d{4}(\.\d{3})?$/),
      score: z.number().optional(),
      color: colour.optional(),
      comment: text.optional(),
      metadata: z.array(strict({ name: text, value: text })).optional(),
      showSubtechniques: z.boolean().optional(),
    }).refine(({ techniqueID, showSubtechniques }) => !showSubtechniques || !techniqueID.includes('.')),
  ),
  legendItems: z.array(strict({ label: text, color: colour })),
});

// center-for-threat-informed-defense/attack-flow: DiagramObjectSerializer.ts, AttackFlowObjects.ts, AttackFlowValidator.ts
const CONFIDENCES = ['speculative', 'very-doubtful', 'doubtful', 'even-odds', 'probable', 'very-probable', 'certain'];
const properties = (shape) => z.preprocess((entries) => Object.fromEntries(entries), z.object(shape));
const builderObject = (ids, shape = {}) => strict({ id: z.enum(ids), instance: z.uuid(), ...shape });
const anchors = z.record(z.string().regex(/^\d+$/), z.uuid());
const afb = strict({
  schema: z.literal('attack_flow_v2'),
  theme: text,
  objects: z.array(
    z.discriminatedUnion('id', [
      builderObject(['flow'], { properties: properties({ name: text, scope: text }), objects: z.array(z.uuid()) }),
      builderObject(['action'], {
        anchors,
        properties: properties({
          name: text,
          ttp: properties({ tactic: text.nullable(), technique: text.nullable() }),
          confidence: z.enum(CONFIDENCES).nullable(),
          execution_start: z.iso.datetime(),
          execution_end: z.iso.datetime(),
        }),
      }),
      builderObject(['note'], { anchors, properties: properties({ content: text }) }),
      builderObject(['horizontal_anchor', 'vertical_anchor'], { latches: z.array(z.uuid()) }),
      builderObject(['dynamic_line'], { source: z.uuid(), target: z.uuid(), handles: z.array(z.uuid()) }),
      builderObject(['generic_latch', 'generic_handle']),
    ]),
  ),
  layout: z.record(z.uuid(), z.tuple([z.number(), z.number()])),
  camera: strict({ x: z.number(), y: z.number(), k: z.number() }),
});

const RESTATED_SCHEMAS = { misp, thehive, ocsf, navigator: layer.or(z.array(layer)), afb };

function createMispCheck(path) {
  // MISP's schema is of draft 4, and has a stray keyword where we write nothing.
  const { id: _, $schema: __, ...schema } = JSON.parse(readFileSync(path, 'utf8'));
  const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, logger: false }));
  return (value) => {
    if (!ajv.validate(schema, value)) throw new Error(ajv.errorsText());
  };
}

const readReference = (corpus, ...path) => JSON.parse(readFileSync(join(corpus, 'reference', ...path), 'utf8'));

/** The schemas do not parse a pattern. This is the one comparison that we write, as in section 9 of the standard. */
const STIX_PATTERN = /^\[[a-z][a-z\d-]*:(?:value|name|account_login|hashes\.'[A-Z\d-]+') = '(?:[^'\\]|\\['\\])*'\]$/;

function createStixCheck(corpus) {
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false, logger: false }));
  const ids = {};
  for (const path of readdirSync(join(corpus, 'reference/stix2.1'), { recursive: true })) {
    if (!path.endsWith('.json')) continue;
    const schema = readReference(corpus, 'stix2.1', path);
    ajv.addSchema(schema);
    ids[path.replace(/.*\/|\.json/g, '')] = schema.$id;
  }
  // Attack Flow knows this one by another address.
  const $id =
    'https://raw.githubusercontent.com/oasis-open/cti-stix2-json-schemas/master/schemas/common/timestamp.json';
  ajv.addSchema({ ...readReference(corpus, 'stix2.1/common/timestamp.json'), $id });
  const flow = readReference(corpus, 'attack-flow/attack-flow-schema-2.0.0.json');

  return ({ objects }) => {
    const present = new Set(objects.map(({ id }) => id));
    if (present.size < objects.length) throw new Error('two objects have one id');
    for (const object of objects) {
      if (!ajv.validate(ids[object.type] ?? flow, object)) throw new Error(`${object.id}: ${ajv.errorsText()}`);
      if (object.pattern && !STIX_PATTERN.test(object.pattern)) throw new Error(`${object.pattern} is no pattern`);
      const references = Object.entries(object).flatMap(([key, value]) => (/_refs?$/.test(key) ? value : []));
      if (!references.every((id) => present.has(id))) throw new Error(`${object.id} refers to what the bundle lacks`);
    }
  };
}

/** The Builder has no schema, so each of our objects must have the fields that one of its own files has. */
function createBuilderCheck(corpus) {
  const describe = (object) => JSON.stringify([object.id, Object.keys(object), object.properties?.map(([key]) => key)]);
  const known = new Set(readReference(corpus, 'attack-flow/example-tesla.afb').objects.map(describe));
  return ({ objects }) => {
    const strange = objects.map(describe).find((shape) => !known.has(shape));
    if (strange) throw new Error(`the Builder writes no ${strange}`);
  };
}

/** The Builder's importer throws at a reference to nothing. Its validator wants both ends of a line on a block. */
function checkBuilderReferences({ objects }) {
  const held = new Set(objects.map(({ instance }) => instance));
  const listReferences = (o) => [o.objects, Object.values(o.anchors ?? {}), o.latches, o.handles, o.source, o.target];
  const missing = objects
    .flatMap(listReferences)
    .flat()
    .find((id) => id && !held.has(id));
  if (missing) throw new Error(`${missing} is missing`);
  const latched = objects.flatMap(({ latches = [] }) => latches);
  const ends = objects.flatMap(({ source, target }) => (source ? [source, target] : []));
  if (String(latched.sort()) !== String(ends.sort())) throw new Error('the end of a line is not on exactly one anchor');
}

/** Navigator leaves out, in silence, a technique that its layer's domain lacks. */
function createNavigatorCheck(corpus) {
  const table = tsvParse(readFileSync(join(corpus, 'reference/attack/techniques.tsv'), 'utf8'));
  const known = new Set(table.map(({ domain, id }) => `${domain} ${id}`));
  return (layers) => {
    const used = [layers]
      .flat()
      .flatMap(({ domain, techniques }) => techniques.map(({ techniqueID }) => `${domain} ${techniqueID}`));
    const unknown = used.find((technique) => !known.has(technique));
    if (unknown) throw new Error(`ATT&CK has no ${unknown}`);
  };
}

/** For each format that another tool reads, all the checks that are at hand. */
export function createConsumerChecks(corpus) {
  const mispSchema = process.env.GREYCHAIN_MISP_SCHEMA;
  const own = {
    misp: [mispSchema && createMispCheck(mispSchema)],
    thehive: [],
    ocsf: [],
    navigator: [corpus && createNavigatorCheck(corpus)],
    afb: [checkBuilderReferences, corpus && createBuilderCheck(corpus)],
  };
  const combine = ([format, checks]) => [
    format,
    (value) => {
      RESTATED_SCHEMAS[format].parse(value);
      for (const check of checks.filter(Boolean)) check(value);
    },
  ];
  return { ...Object.fromEntries(Object.entries(own).map(combine)), ...(corpus && { stix: createStixCheck(corpus) }) };
}
