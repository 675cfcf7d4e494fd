// The catalogue's words and weights are as large as the rest of the first screen, so this file does not import them.
import type { Signature } from '../model/alerts';
import { KINDS, type KindId } from './kinds';
import type { Meaning } from './meaning';

/** Each signature's meaning. The catalogue is fetched when there is first something to read. */
export async function classifySignatures(
  signatures: readonly Signature[],
  chosenFor: (signature: Signature) => KindId | undefined,
): Promise<Meaning[]> {
  if (!signatures.length) return [];
  const { meaningOf } = await import('./meaning');
  return signatures.map((signature) => meaningOf(signature, chosenFor(signature)));
}

/** What a kind means when there is no signature to read, as for a step that no sensor reported. */
export function meaningOfKind(kind: KindId): Meaning {
  const { techniques, ...traits } = KINDS[kind];
  return {
    ...traits,
    kind,
    basis: 'none',
    technique: techniques?.split(' ')[0],
    cves: [],
    namesMalware: false,
    unauthorised: false,
    aboutAnswer: false,
  };
}
