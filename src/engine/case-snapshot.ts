import type { Step } from '../analysis/link/step';
import type { Chain } from '../analysis/rank';
import { AnalysedCase } from './analysed-case';
import { getJudgedChain, findJudgedChainById } from './judgements/judged-chains';
import { getLoneGroup, findLoneGroupById, getLoneGroupId } from './lone-alerts/groups';

/** A case at one moment. It never changes, so queries can cache against it and against its parts. */
export class CaseSnapshot extends AnalysedCase {
  getItemId(chain: Chain): string {
    const { steps } = chain;
    const group = getLoneGroup(chain);
    if (group) return getLoneGroupId(this, group);
    return getJudgedChain(chain)?.id ?? `c${this.getStepId(steps.find(({ recovery }) => !recovery) ?? steps[0])}`;
  }

  /** An id stays good while its first step exists, even after the chain has grown or been merged. */
  findItemById(id: string): Chain | undefined {
    if (id.startsWith('j')) return findJudgedChainById(this, id);
    if (id.startsWith('g')) return findLoneGroupById(this, id);
    const step = id.startsWith('c') ? this.findStepById(id.slice(1)) : undefined;
    return step && (this.findChainByStep(step) ?? this.getItemForBurst(step.burst));
  }

  /** Whether the item of this id still has every observed step that it had in an earlier snapshot. */
  keepsItemOf(earlier: CaseSnapshot, id: string): boolean {
    const bursts = new Set<number | undefined>(this.findItemById(id)?.steps.map(({ burst }) => burst));
    const steps = earlier.findItemById(id)?.steps ?? [];
    return steps.every((step) => step.recovery ?? bursts.has(this.findStepById(earlier.getStepId(step))?.burst));
  }

  /** The steps of an item, or the one step of a node. */
  findStepsById(id: string): Step[] {
    const item = this.findItemById(id);
    if (item) return item.steps;
    const step = this.findStepById(id);
    return step ? [step] : [];
  }
}
