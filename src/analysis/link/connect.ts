import { NONE } from '../../table/columns';
import { DisjointSets } from '../../table/sets';
import type { StepTree } from './forest';
import type { Link, Step } from './step';

/** The links among these steps, with one of `relation` between neighbours in time wherever they leave a gap. */
export function connectAllSteps(steps: Step[], allLinks: Link[], relation: Link['relation']): Link[] {
  const { links, sets } = findConnectedSteps(steps, allLinks);
  for (let i = 1; i < steps.length; i++) {
    if (sets.join(i - 1, i)) links.push({ from: steps[i - 1], to: steps[i], relation, device: NONE });
  }
  return links;
}

/** The links among these steps, and which steps they connect, by position. */
export function findConnectedSteps(steps: Step[], allLinks: Link[]): { links: Link[]; sets: DisjointSets } {
  const positions = new Map(steps.map((step, i) => [step, i]));
  const links = allLinks.filter(({ from, to }) => positions.has(from) && positions.has(to));
  const sets = new DisjointSets();
  for (const { from, to } of links) sets.join(positions.get(from) ?? 0, positions.get(to) ?? 0);
  return { links, sets };
}

/** Sets apart the steps that come from the site's memory, which are the bursts from `count` on. */
export function separateEarlierSteps<T extends StepTree>(tree: T, count: number): T {
  const isOwn = (step: Step): boolean => (step.recovery?.needed ?? step).burst < count;
  if (tree.steps.every(isOwn)) return tree;
  const steps = tree.steps.filter(isOwn);
  const earlier = {
    steps: tree.steps.filter((step) => !isOwn(step)),
    links: tree.links.filter(({ from, to }) => !isOwn(from) || !isOwn(to)),
  };
  return { ...tree, steps, links: connectAllSteps(steps, tree.links, 'earlier'), earlier };
}
