// Loss curves, from a thread to whoever watches while it still runs.
import { getOrCreate } from '../table/groups';
import type { JobBudget } from './budget';

export interface TrainingCurve {
  name: string;
  values: number[];
}

/** Gathers a job's curves, and sends them all on the budget's channel each time that they grow. */
export async function recordCurves<T>(
  { channel }: JobBudget,
  work: (addPoints: (points: Record<string, number>) => void) => Promise<T> | T,
): Promise<T & { curves: TrainingCurve[] }> {
  const valuesByName = new Map<string, number[]>();
  const listCurves = (): TrainingCurve[] => Array.from(valuesByName, ([name, values]) => ({ name, values }));
  const broadcast = channel === undefined ? undefined : new BroadcastChannel(channel);
  function addPoints(points: Record<string, number>): void {
    for (const [name, value] of Object.entries(points))
      getOrCreate(valuesByName, name, () => []).push(Number.isFinite(value) ? Number(value.toPrecision(4)) : 0);
    broadcast?.postMessage(listCurves());
  }
  try {
    return { ...(await work(addPoints)), curves: listCurves() };
  } finally {
    broadcast?.close();
  }
}
