// Stage 5: the alerts on one device skip a stage that the later ones depend on.
import type { Effect, KindId } from '../../catalog/kinds';
import { classifyKind } from '../../catalog/classify';
import { NONE } from '../../table/columns';
import { HOP_FROM } from '../constants';
import type { AnalysisContext } from '../context';
import { toProbability } from '../evidence/features';
import type { StepTree } from '../link/forest';
import { createRecoveredStep, createStepComparator, type Link, type Step } from '../link/step';

/** What must have happened between the furthest that the alerts got and an act that needs control of the device. */
const MISSING_KIND_BY_EFFECT: Partial<Record<Effect, KindId>> = { delivery: 'execution', attempt: 'login' };

export function recoverStages({ directory }: AnalysisContext, tree: StepTree): StepTree {
  const opened = new Set<number>();
  const firstAct = new Map<number, Step>();
  for (const step of tree.steps) {
    if (!firstAct.has(step.actor)) firstAct.set(step.actor, step);
    if (step.classification.effect === 'entry' && !firstAct.has(step.target)) opened.add(step.target);
  }
  const added: Step[] = [];
  const links = tree.links.flatMap((link): Link[] => {
    const { from, to: needed, device, weight = 0 } = link;
    const kind = MISSING_KIND_BY_EFFECT[from.classification.effect];
    const needsControl = needed.classification.effect === 'action' && needed.classification.tactic !== 'execution';
    if (link.relation !== 'foothold' || !kind || !needsControl || firstAct.get(device) !== needed || opened.has(device))
      return [link];
    // It holds if the earlier step is an attack, and the later one follows from it.
    const confidence = toProbability(weight + from.prior);
    if (confidence < HOP_FROM) return [link];
    const stage = createRecoveredStep(
      {
        threat: NONE,
        classification: classifyKind(kind),
        source: NONE,
        target: device,
        start: from.start,
        end: needed.start,
      },
      { needed, confidence, reasons: [] },
    );
    added.push(stage);
    return [
      { from, to: stage, relation: 'recovered', device },
      { from: stage, to: needed, relation: 'recovered', device, weight },
    ];
  });
  return added.length ? { steps: [...tree.steps, ...added].sort(createStepComparator(directory)), links } : tree;
}
