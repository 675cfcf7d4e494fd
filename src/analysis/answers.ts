import type { KindId } from '../catalog/kinds';
import type { Classification } from '../catalog/classification';
import { isClientPort, isServicePort } from '../catalog/ports';
import type { Signature } from '../model/alerts';
import { indexesWhere, NONE } from '../table/columns';
import type { ResolvedFile } from './fold';
import type { Tools } from './input';

const LOGINS: KindId[] = ['login', 'remote-login', 'remote-execution', 'default-password'];

/** It is the client that does these. A payload or an exploit may well come from the server, and a scan from any port. */
const isClientsDoing = ({ kind, effect, control, aboutAnswer }: Classification): boolean =>
  effect === 'attempt' ||
  LOGINS.includes(kind) ||
  control !== undefined ||
  (aboutAnswer && effect !== 'action' && effect !== 'delivery');

/** A sensor that fires on the server's answer names the server as the source. This puts the client there. */
export async function turnAnswersRound(
  files: ResolvedFile[],
  threats: Signature[],
  classify: Tools['classify'],
): Promise<void> {
  const answers = files.map(({ source, table: { count, columns } }) =>
    indexesWhere(
      count,
      (row) => isServicePort(columns.sourcePort[row]) && isClientPort(columns.port[row]) && source[row] !== NONE,
    ),
  );
  const threatAt = ({ threatOf, table }: ResolvedFile, row: number): number => threatOf[table.columns.signature[row]];
  const answering = new Set<number>();
  files.forEach((file, i) => answers[i].forEach((row) => answering.add(threatAt(file, row))));
  const classifications = await classify(
    Array.from(answering, (threat) => threats[threat]),
    () => undefined,
  );
  const turned = new Set([...answering].filter((_, i) => isClientsDoing(classifications[i])));

  files.forEach((file, i) => {
    const { source, target, table } = file;
    // The file's own column stays as it was read.
    if (answers[i].length) file.port = file.port.slice();
    for (const row of answers[i]) {
      if (!turned.has(threatAt(file, row))) continue;
      [source[row], target[row]] = [target[row], source[row]];
      file.port[row] = table.columns.sourcePort[row];
    }
  });
}
