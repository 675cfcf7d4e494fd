// Loss curves, from a thread to whoever watches while it still runs.
import type { JobBudget } from './budget';

export interface TrainingCurve {
  name: string;
  values: number[];
}

/** Gathers a job's curves, and sends them all on the allowance's channel each time that they grow. */
export async function recordCurves<T>(
  { channel }: JobBudget,
  work: (add: (points: Record<string, number>) => void) => Promise<T> | T,
): Promise<T & { curves: TrainingCurve[] }> {
  const curves = [] as TrainingCurve[];
  const out = channel === undefined ? undefined : new BroadcastChannel(channel);
  function add(points: Record<string, number>): void {
    for (const [name, value] of Object.entries(points)) {
      const curve = curves.find((other) => other.name === name) ?? curves[curves.push({ name, values: [] }) - 1];
      curve.values.push(Number.isFinite(value) ? Number(value.toPrecision(4)) : 0);
    }
    out?.postMessage(curves);
  }
  try {
    return { ...(await work(add)), curves };
  } finally {
    out?.close();
  }
}
