import type { Severity } from './alerts';
import type { Entity } from './entity';
import type { Level } from './matrix';
import type { Period } from './time';
import type { Verdict } from './triage';

export type NodeState = 'observed' | 'recovered' | 'greyed';

/** A verdict or a confirmation, with who gave it. */
export interface Judgement {
  verdict: Verdict;
  by: string;
  at: number;
  note: string;
}

/** A burst or a recovered step, as the page and the exports show it. A recovered step's period is its window. */
export interface ChainNode extends Period {
  id: string;
  threat: string;
  /** What kind of threat it is, in the catalogue's words. Missing if the catalogue does not know it. */
  kind?: string;
  tactic?: string;
  technique?: string;
  source: string | null;
  target: string;
  /** The device that acts, or on which it happens. For an attack from outside, the device that it hits. */
  stage: string;
  /** The paper's name for it, such as `t2(3,4)`. */
  notation: string;
  state: NodeState;
  alerts: number;
  severity: Severity;
  level?: Level;
  /** Only while every one of its alerts has a verdict. */
  judgement?: Judgement;
  /** While only some have: the latest verdict, and how many are without one. */
  partlyJudged?: { judgement: Judgement; open: number };
  /** Merged copies gave some of its alerts different verdicts, and nobody has decided. */
  isDisputed?: true;
  /** It would be greyed, and is in the chain only because its actor is marked as compromised. */
  isRoutine?: true;
  hypothesis?: Hypothesis;
  /** The listed indicators that its alerts name, if any. */
  indicators?: string[];
}

/** The attack itself, without the routine work of the hosts that it took. A chain that has nothing else keeps that. */
export function dropRoutine<T extends { isRoutine?: boolean }>(steps: T[]): T[] {
  const attack = steps.filter(({ isRoutine }) => !isRoutine);
  return attack.length ? attack : steps;
}

export interface Hypothesis {
  confidence: number;
  runnerUp?: string;
  /** The log that would show whether it happened. */
  check: string;
  confirmedBy?: string;
  support?: DetectorSupport[];
}

/** What a detector made of the telemetry that covers a recovered step. */
export interface DetectorSupport {
  detector: string;
  telemetry: string;
  scored: number;
  /** Each label that it gave, with the numbers of the records that it was surest of. */
  flagged: { label: string; count: number; records: number[] }[];
}

export interface ExplainedNode extends ChainNode {
  /** The accounts, files and the like that its alerts name. */
  entities: Entity[];
  reasons: string[];
}

export type EarlierStep = Pick<ChainNode, 'threat' | 'source' | 'target' | 'start' | 'state'>;

export interface ChainEdge {
  from: string;
  to: string;
  reason: string;
}

export interface TriageStatus {
  /** `escalated` is in progress: all is judged, and some was handed on. `reopened`: it has gained alerts since. */
  status: 'open' | 'escalated' | 'closed' | 'reopened';
  /** How many, if it is reopened. */
  newAlerts?: number;
  judgement?: Judgement;
  owner?: string;
}

export interface DeviceRiskNote {
  device: string;
  reason: string;
}

/** A device or an account in a chain. */
export interface ChainParty {
  name: string;
  /** The inventory's type, else `controller`, `host`, `account` or `outside`. */
  kind: string;
}

/** Its steps are given by their ids. */
export interface Victim extends ChainParty {
  isController: boolean;
  /** What happened to it, in order of time. */
  steps: string[];
  /** The step that dates it: the first that is more than a look at it, or in which it acts itself. */
  hit: string;
  gravest: string;
  /** Only orders the victims of one chain. */
  gravity: number;
  /** From each party that reaches it, the first step and any recovered one. */
  waysIn: { from: string; step: string }[];
}

/** A chain, or a lone alert as a chain of one. */
export interface InboxItem extends TriageStatus, Period {
  id: string;
  score: number;
  scoreReasons: string[];
  title: string;
  account: string;
  /** In order of time. */
  nodes: ExplainedNode[];
  edges: ChainEdge[];
  /** Its steps in earlier cases, as the site's memory holds them. They are no nodes of this case. */
  earlier?: EarlierStep[];
  /** The ids of the nodes that would be greyed, but may belong to it. They are no steps, and its verdict is not theirs. */
  nearby?: string[];
  /** In the order in which they are hit. */
  victims: Victim[];
  /** Where it comes from: parties that act, and to which nothing happens. */
  origins: ChainParty[];
  atRisk: DeviceRiskNote[];
}

/** From this score a chain means "look at this". */
export const RAISED_SCORE = 0.5;

export const formatEnds = ({ source, target }: Pick<ChainNode, 'source' | 'target'>): string =>
  source === null ? `on ${target}` : `${source} → ${target}`;

export const formatEntities = ({ entities }: Pick<ExplainedNode, 'entities'>): string =>
  entities.map(({ type, value }) => `${type}: ${value}`).join(' | ');
