// What to do about a chain, and what a report says of it beyond its steps.
import type { Severity } from './alerts';
import type { ChainNode, Judgement, InboxItem } from './chain';
import type { EntityType } from './entity';
import type { Criticality } from './inventory';
import type { MeasureType } from './measure';
import type { NoticeAnswers } from './nis2';
import type { Period } from './time';
import { CONFIRMING_VERDICTS, VERDICTS } from './triage';

/** An analyst has confirmed or escalated it. */
export const isAffirmed = ({ judgement }: { judgement?: Judgement }): boolean =>
  judgement !== undefined && CONFIRMING_VERDICTS.includes(judgement.verdict);

/** An analyst has found that it is no attack. */
export const isDismissed = (judged: { judgement?: Judgement }): boolean =>
  judged.judgement !== undefined && !isAffirmed(judged);

/** A step's name where a format has no field for its state. */
export function formatStepName({
  threat,
  state,
  judgement,
  isRoutine,
}: Pick<ChainNode, 'threat' | 'state' | 'judgement' | 'isRoutine'>): string {
  if (state === 'recovered') return `[Inferred] ${threat}`;
  if (judgement && isDismissed({ judgement })) return `[${VERDICTS[judgement.verdict]}] ${threat}`;
  return isRoutine ? `[Routine] ${threat}` : threat;
}

/** Who ticked a measure off, and in which entry of the journal. */
export interface MeasureCompletion {
  entry: string;
  by: string;
  at: number;
  note: string;
}

/** One line of a chain's "Contain first". */
export interface ContainmentMeasure {
  id: string;
  type: MeasureType;
  /** What to do, such as `Isolate eng-02`. */
  title: string;
  reason: string;
  /** What the plant loses by it. */
  cutOff: string;
  /** It touches the running process, so its owner must agree first. */
  needsOwner: boolean;
  /** The node that is the main ground for it, unless only earlier cases call for it. */
  node?: string;
  done?: MeasureCompletion;
  /** It was ticked off, but the chain has gone on with this target since. */
  lapsed?: MeasureCompletion;
}

/** How far the attacker got with a device or an account, the worst first. */
export const EXPOSURES = ['held', 'hit', 'unusual', 'attempted', 'probed'] as const;
export type Exposure = (typeof EXPOSURES)[number];

export const isCompromised = ({ exposure }: AffectedAsset): boolean => exposure === 'held' || exposure === 'hit';

export const EXPOSURE_LABELS: Record<Exposure, string> = {
  held: 'Used by the attacker',
  hit: 'Attacked, perhaps with success',
  unusual: 'Unusual activity',
  attempted: 'Attacked, with no sign of success',
  probed: 'Only scanned or read',
};

/** A device or an account of the site that a chain touches. */
export interface AffectedAsset extends Period {
  name: string;
  isAccount: boolean;
  exposure: Exposure;
  /** It runs the process or keeps it safe, or may do so. */
  isController: boolean;
  /** Operators or engineers work the process through it. */
  isSupervisory: boolean;
  addresses: string[];
  type?: string;
  zone?: string;
  criticality?: Criticality;
}

export type ObservableType = 'address' | Exclude<EntityType, 'account'>;

/** An outside address, a file, a domain or the like that a chain's alerts name. */
export interface Observable extends Period {
  type: ObservableType;
  value: string;
  /** The chain shows it to be the attacker's, so others may search for it. */
  isIndicator: boolean;
  /** The analyst's indicator lists that hold it. */
  lists: string[];
  /** An address that sends, and not only receives. */
  isSource: boolean;
  nodes: string[];
}

/** A chain with what follows from it. Steps that were judged false or authorised have no part in that. */
export interface Incident extends InboxItem {
  /** Every observed step was judged so. */
  isDismissed: boolean;
  severity: Exclude<Severity, 'unknown' | 'info'>;
  /** In the order in which the chain reached them. */
  assets: AffectedAsset[];
  observables: Observable[];
  /** How many of the attacker's addresses, domains and URLs a redacted export has only as pseudonyms. */
  withheldIndicators: number;
  measures: ContainmentMeasure[];
  notice: NoticeAnswers;
  /** Without an inventory that names one, no report can say that the controllers were spared. */
  knowsControllers: boolean;
}

const HASH_ALGORITHMS: Record<number, string> = { 32: 'MD5', 40: 'SHA-1', 64: 'SHA-256', 128: 'SHA-512' };

/** The readers take hashes of these lengths only. */
export const getHashAlgorithm = (hash: string): string => HASH_ALGORITHMS[hash.length];

export const formatZone = (zone: string): string => (/\bzone/i.test(zone) ? zone : `zone ${zone}`);
