// Stage 1: alerts to bursts.
import type { Signature } from '../model/alerts';
import { InputError } from '../model/errors';
import { cleanText } from '../model/clean-text';
import { LIMITS } from '../model/limits';
import { toSignatureTemplate } from '../model/signature-template';
import { formatNumber } from '../model/format';
import { noCheckpoint } from '../model/task';
import { NONE } from '../table/columns';
import { groupBy, memoizeByText } from '../table/groups';
import { compareText } from '../table/order';
import { distinct } from '../table/sets';
import { reverseServerResponses } from './server-responses';
import type { RecalledMemory } from './baseline/recalled-memory';
import { buildBursts } from './bursts';
import { identifyDevices, type IdentifiedDevices } from './devices';
import type { DeviceDirectory } from './devices/directory';
import { loadPublicSuffixes } from './devices/domain-owners';
import { EntityIndex } from './entities';
import type { FoldedBursts, ResolvedFile } from './folded-bursts';
import type { CaseInputs, AnalysisTools } from './input';
import { dropOverlaps } from './overlap';

export interface FoldedAlerts extends FoldedBursts {
  directory: DeviceDirectory;
  identifyMore?: IdentifiedDevices['identifyMore'];
  /** Every signature once, in order of name. A threat's number is its place here. */
  threats: Signature[];
  entities: EntityIndex;
  remembered: ResolvedFile[];
  past?: RecalledMemory;
}

/** With `earlier`, the files go on from another fold: its devices and threats keep their numbers, and new ones follow. */
export async function foldCaseAlerts(
  inputs: CaseInputs,
  { classify }: Pick<AnalysisTools, 'classify'>,
  checkpoint = noCheckpoint,
  earlier?: Pick<FoldedAlerts, 'identifyMore' | 'threats'>,
): Promise<FoldedAlerts> {
  const total = inputs.alerts.reduce((sum, { table }) => sum + table.count, 0);
  if (total > LIMITS.alerts) throw new InputError(`the case would hold over ${formatNumber(LIMITS.alerts)} alerts`);
  const all = [...inputs.alerts, ...(inputs.remembered ?? [])];
  if ([all, inputs.inventories, inputs.edits, inputs.matrixDevices].some(({ length }) => length))
    await loadPublicSuffixes();
  const { ends, ...devices } = earlier?.identifyMore?.(all) ?? identifyDevices({ ...inputs, alerts: all });
  const { threats, findThreat } = mergeSignatures(inputs, earlier?.threats);
  const resolved = all.map((file, i) => ({
    ...file,
    ...ends[i],
    port: file.table.columns.port,
    threatBySignature: Int32Array.from(file.table.signatures, ({ name }) => findThreat(name)),
  }));
  const remembered = resolved.splice(inputs.alerts.length);
  await reverseServerResponses(resolved, threats, classify);
  const repeats = dropOverlaps(resolved);
  await checkpoint({ doing: 'Folding alerts into bursts' });
  const files: FoldedAlerts['files'] = [];
  let firstAlert = 0;
  for (const [i, file] of inputs.alerts.entries()) {
    files.push({ ...file, repeats: repeats[i], firstAlert });
    firstAlert += file.table.count;
  }
  const folded = { ...devices, threats, files, remembered, ...buildBursts(resolved) };
  return { ...folded, entities: new EntityIndex(folded) };
}

/** A signature that differs only in letter case or in its parameters is the same threat. */
export const toThreatKey = memoizeByText(
  (name) => toSignatureTemplate(cleanText(name)).toLowerCase(),
  2 * LIMITS.signatures,
);

function chooseName(signatures: Signature[]): string {
  const names = signatures.map(({ name }) => name).sort();
  return names.every((name) => name.toLowerCase() === names[0].toLowerCase())
    ? names[0]
    : names.map(toSignatureTemplate).sort()[0];
}

function mergeSignatures({ alerts, remembered = [] }: CaseInputs, earlier: Signature[] = []) {
  const getKey = ({ name }: Signature): string => toThreatKey(name);
  const [own, others] = [alerts, remembered].map((files) =>
    groupBy(
      files.flatMap(({ table }) => table.signatures),
      getKey,
    ),
  );
  if (own.size > LIMITS.signatures)
    throw new InputError(`the case would hold over ${formatNumber(LIMITS.signatures)} signatures`);
  const threats = [...earlier];
  const ids = new Map(earlier.map((threat, id) => [getKey(threat), id]));
  // A threat goes by the case's own words for it, where it has any.
  for (const [key, same] of [...new Map([...others, ...own])].sort(([a], [b]) => compareText(a, b))) {
    if (ids.has(key)) continue;
    ids.set(key, threats.length);
    threats.push({
      name: chooseName(same),
      attack: distinct(same.flatMap(({ attack }) => attack)).sort(),
      classes: distinct(same.flatMap(({ classes }) => classes)).sort(),
    });
  }
  return { threats, findThreat: (name: string) => ids.get(toThreatKey(name)) ?? NONE };
}
