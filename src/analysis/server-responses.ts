import type { KindId } from '../catalog/kinds';
import type { Classification } from '../catalog/classification';
import { isClientPort, isServicePort } from '../catalog/ports';
import type { Signature } from '../model/alerts';
import { findIndexes, NONE } from '../table/columns';
import type { ResolvedFile } from './folded-bursts';
import type { AnalysisTools } from './input';

const LOGIN_KINDS: KindId[] = ['login', 'remote-login', 'remote-execution', 'default-password'];

/** It is the client that does these. A payload or an exploit may well come from the server, and a scan from any port. */
const isClientAction = ({ kind, effect, control, aboutAnswer }: Classification): boolean =>
  effect === 'attempt' ||
  LOGIN_KINDS.includes(kind) ||
  control !== undefined ||
  (aboutAnswer && effect !== 'action' && effect !== 'delivery');

/** A sensor that fires on the server's answer names the server as the source. This puts the client there. */
export async function reverseServerResponses(
  files: ResolvedFile[],
  threats: Signature[],
  classify: AnalysisTools['classify'],
): Promise<void> {
  const responseRows = files.map(({ source, table: { count, columns } }) =>
    findIndexes(
      count,
      (row) => isServicePort(columns.sourcePort[row]) && isClientPort(columns.port[row]) && source[row] !== NONE,
    ),
  );
  const getThreat = ({ threatBySignature, table }: ResolvedFile, row: number): number =>
    threatBySignature[table.columns.signature[row]];
  const responseThreats = new Set<number>();
  files.forEach((file, i) => responseRows[i].forEach((row) => responseThreats.add(getThreat(file, row))));
  const classifications = await classify(
    Array.from(responseThreats, (threat) => threats[threat]),
    () => undefined,
  );
  const reversedThreats = new Set([...responseThreats].filter((_, i) => isClientAction(classifications[i])));

  files.forEach((file, i) => {
    const { source, target, table } = file;
    // The file's own column stays as it was read.
    if (responseRows[i].length) file.port = file.port.slice();
    for (const row of responseRows[i]) {
      if (!reversedThreats.has(getThreat(file, row))) continue;
      [source[row], target[row]] = [target[row], source[row]];
      file.port[row] = table.columns.sourcePort[row];
    }
  });
}
