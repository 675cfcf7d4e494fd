import type { BurstEvidence } from '../evidence/burst';
import type { Step } from './step';

export interface CandidateStep extends Step {
  series: number;
  /** The device that the attacker has reached with it. */
  reached: number;
  tacticRank: number;
  isUnusual: boolean;
  /** Its prior, from 0 to 1. */
  probability: number;
  evidence: BurstEvidence;
  /** How much history there is to judge it by, from 0 to 1. */
  history: number;
  /** Those that another candidate names too, the rarest first. */
  entities: SharedEntity[];
  /** Its place among the candidates. */
  place: number;
  group: CandidateGroup;
}

export interface SharedEntity {
  id: number;
  /** 1 for an entity that is on one device and occasion, and less the more widely it is found. */
  rarity: number;
}

export interface CandidateGroup {
  /** In order of time. */
  members: CandidateStep[];
  /** The most unusual of those that it begins with. It stands for them all. */
  lead: CandidateStep;
  /** How many different threats and pairs of ends it has. */
  threats: number;
  ends: number;
  meanPrior: number;
  /** The usual time between the unusual steps that lead to its actor, or 0 if none does. */
  pace: number;
}
