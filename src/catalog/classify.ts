// The catalogue's words and weights are as large as the rest of the first screen, so this file does not import them.
import type { Signature } from '../model/alerts';
import { KINDS, type KindId } from './kinds';
import type { Classification } from './classification';

/** Each signature's classification. The catalogue is fetched when there is first something to read. */
export async function classifySignatures(
  signatures: readonly Signature[],
  getChosenKind: (signature: Signature) => KindId | undefined,
): Promise<Classification[]> {
  if (!signatures.length) return [];
  const { classifySignature } = await import('./classification');
  return signatures.map((signature) => classifySignature(signature, getChosenKind(signature)));
}

/** What a kind means when there is no signature to read, as for a step that no sensor reported. */
export function classifyKind(kind: KindId): Classification {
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
