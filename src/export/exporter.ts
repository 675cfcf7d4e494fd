import type { Audit } from '../model/case';
import type { Clock } from '../model/clock';
import type { ExplainedNode, Story } from '../model/chain';
import type { Level } from '../model/matrix';
import { isDismissed, type Incident } from '../model/response';
import type { SourceSummary } from '../model/source';
import { VERDICTS } from '../model/triage';

export interface Evidence {
  source: string;
  records: number[];
}

export interface FiledNode extends ExplainedNode {
  chain?: string;
  evidence: Evidence[];
}

/** What is being exported. Its large parts are made as they are read, so that an export can be streamed. */
export interface Dossier {
  name: string;
  sites: string[];
  /** Site time, for the formats that people read. */
  clock: Clock;
  isRedacted: boolean;
  audit: Audit;
  sources: SourceSummary[];
  /** False if the analyst chose only some of the case. */
  isWhole: boolean;
  /** What limits the result: too little history, or an inventory that the alerts contradict. */
  warnings: string[];
  stories(): Iterable<Story>;
  /** The same chains, with what follows from them. */
  incidents(): Iterable<Incident>;
  /** The alerts outside those chains that an analyst has escalated or confirmed. */
  loneAlerts(): Iterable<ExplainedNode>;
  nodes(): Iterable<FiledNode>;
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
  write: (dossier: Dossier) => Iterable<string>;
}

export const INFERRED = 'Inferred, not observed';

/** A step's name where a format has no field for its state. */
export function markedName({ threat, state, judgement }: ExplainedNode): string {
  if (state === 'recovered') return `[Inferred] ${threat}`;
  return judgement && isDismissed({ judgement }) ? `[${VERDICTS[judgement.verdict]}] ${threat}` : threat;
}

export function onlyStory(dossier: Dossier): Story {
  const [story] = dossier.stories();
  return story;
}

export function onlyIncident(dossier: Dossier): Incident {
  const [incident] = dossier.incidents();
  return incident;
}

export const asJson = (value: unknown): string[] => [JSON.stringify(value, undefined, 2), '\n'];

/** The audit record in a few lines, for formats that have only a description to put it in. */
export function auditLines({ product, settings, sources, inForce }: Audit): string[] {
  const standing = inForce.filter(({ action }) => ['rule', 'cell', 'correct', 'device'].includes(action.type));
  return [
    `Made by Greychain ${product}, with ρ = ${settings.rho} and the ${settings.reference} reference.`,
    ...sources.map(({ name, sha256 }) => `Source ${name}: SHA-256 ${sha256}`),
    ...standing.map(({ summary }) => `In force: ${summary}`),
  ];
}
