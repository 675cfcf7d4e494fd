import { setFlagsFromString } from 'node:v8';

/** How much bytecode a function runs between two looks at whether to optimise it. The default is 67,584. */
const INTERRUPT_BUDGET = 1_000_000;

/**
 * The V8 of Node 20 optimises so early that a small analysis spends over a quarter of its CPU time on code that it is
 * about to leave. Later versions have a cheaper compiler for that, and would print a complaint about the flag.
 */
export function delayOptimisation(v8Version = process.versions.v8, setFlags = setFlagsFromString): void {
  if (v8Version.startsWith('11.3.')) setFlags(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
