import type { AuditRecord } from '../model/case';
import type { Clock } from '../model/clock';
import type { ExplainedNode, InboxItem } from '../model/chain';
import type { Entity } from '../model/entity';
import type { Level } from '../model/matrix';
import type { Incident } from '../model/response';
import type { SourceSummary } from '../model/source';
import type { ByteWriter } from './byte-writer';

/** What may differ between nodes that are otherwise alike. */
export interface NodeOccurrence extends Pick<ExplainedNode, 'start' | 'end'> {
  /** The part of its id that gives the time. */
  idStart: string;
  listEntities(): Entity[];
  /** Its evidence, source by source. */
  forEachRecord(visit: (source: string, record: number) => void): void;
}

/** The rest of a node. The repeats of a routine alert share theirs. */
export interface NodeTraits extends Omit<ExplainedNode, 'id' | 'start' | 'end' | 'entities' | 'stage' | 'notation'> {
  idEnding: string;
  chain?: string;
}

export type OccurrenceField = (out: ByteWriter, occurrence: NodeOccurrence) => void;
export type TemplatePart = string | OccurrenceField;

/** A node's text, with a field wherever repeats differ. A case may have a million nodes, so repeats share the rest. */
export type NodeTemplate = (traits: NodeTraits) => TemplatePart[];

export const writeIdStart: OccurrenceField = (out, { idStart }) => out.writeText(idStart);
export const writeStart: OccurrenceField = (out, { start }) => out.writeIsoTime(start);
export const writeEnd: OccurrenceField = (out, { end }) => out.writeIsoTime(end);

/** Text, or its UTF-8. */
export type ExportPiece = string | Uint8Array<ArrayBuffer>;

/** What is being exported. Its large parts are made as they are read, so that an export can be streamed. */
export interface ExportInput {
  name: string;
  sites: string[];
  /** Site time, for the formats that people read. */
  clock: Clock;
  isRedacted: boolean;
  audit: AuditRecord;
  sources: SourceSummary[];
  /** False if the analyst chose only some of the case. */
  isWhole: boolean;
  /** What limits the result: too little history, or an inventory that the alerts contradict. */
  warnings: string[];
  items(): Iterable<InboxItem>;
  /** The same chains, with what follows from them. */
  incidents(): Iterable<Incident>;
  /** The alerts outside those chains that an analyst has escalated or confirmed. */
  loneAlerts(): Iterable<ExplainedNode>;
  formatNodes(template: NodeTemplate): Iterable<Uint8Array<ArrayBuffer>>;
  matrix: { threats: string[]; devices: string[]; grades(row: number): number[]; levels(row: number): Level[] };
}

export interface Exporter {
  id: string;
  label: string;
  extension: string;
  type: string;
  /** What it takes when nothing is chosen: every node, the raised and the confirmed chains, or the top chain. */
  takes: 'everything' | 'raised' | 'top';
  /** It cannot hold more than one chain. */
  single?: boolean;
  write: (input: ExportInput) => Iterable<ExportPiece>;
}

export const INFERRED_LABEL = 'Inferred, not observed';

export function getOnlyItem(input: ExportInput): InboxItem {
  const [item] = input.items();
  return item;
}

export function getOnlyIncident(input: ExportInput): Incident {
  const [incident] = input.incidents();
  return incident;
}

export const toJsonChunks = (value: unknown): string[] => [JSON.stringify(value, undefined, 2), '\n'];

/** The audit record in a few lines, for formats that have only a description to put it in. */
export function formatAuditLines({ product, settings, sources, inForce }: AuditRecord): string[] {
  const caseEdits = inForce.filter(({ action }) => ['rule', 'cell', 'correct', 'device'].includes(action.type));
  return [
    `Made by Greychain ${product}, with ρ = ${settings.rho} and the ${settings.reference} reference.`,
    ...sources.map(({ name, sha256 }) => `Source ${name}: SHA-256 ${sha256}`),
    ...caseEdits.map(({ summary }) => `In force: ${summary}`),
  ];
}
