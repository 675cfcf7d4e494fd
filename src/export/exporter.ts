import type { Audit } from '../model/case';
import type { ExplainedNode, Story } from '../model/chain';
import type { Level } from '../model/matrix';
import type { SourceSummary } from '../model/source';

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
  audit: Audit;
  sources: SourceSummary[];
  /** False if the analyst chose only some of the case. */
  isWhole: boolean;
  /** What limits the result: too little history, or an inventory that the alerts contradict. */
  warnings: string[];
  stories(): Iterable<Story>;
  nodes(): Iterable<FiledNode>;
  matrix: { threats: string[]; devices: string[]; grades(row: number): number[]; levels(row: number): Level[] };
}

export interface Exporter {
  id: string;
  label: string;
  extension: string;
  type: string;
  /** What it takes when nothing is chosen: every node, the raised chains, or the top chain. */
  takes: 'everything' | 'raised' | 'top';
  /** It cannot hold more than one chain. */
  single?: boolean;
  write: (dossier: Dossier) => Iterable<string>;
}

export const INFERRED = 'Inferred, not observed';

/** A step's name where a format has no field for its state. */
export const markedName = ({ threat, state }: ExplainedNode): string =>
  state === 'recovered' ? `[Inferred] ${threat}` : threat;

export function onlyStory(dossier: Dossier): Story {
  const [story] = dossier.stories();
  return story;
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
