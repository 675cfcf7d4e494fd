// The engine answers one query after another. Drawing each answer by itself costs frames, and shows a case half changed.
import { notifyManager } from '@tanstack/react-query';

/** A slow answer holds the others back no longer than this. */
const LONGEST_HOLD_MS = 100;

let held: (() => void)[] | undefined;

notifyManager.setScheduler((notifyViews) => (held ? held.push(notifyViews) : setTimeout(notifyViews)));

/** Holds back from the views whatever is answered until this work is done. */
export async function drawTogether(work: Promise<unknown>): Promise<void> {
  held ??= [];
  await Promise.race([work, new Promise((resolve) => setTimeout(resolve, LONGEST_HOLD_MS))]);
  release();
}

function release(): void {
  const waiting = held ?? [];
  held = undefined;
  for (const notifyViews of waiting) notifyViews();
}
