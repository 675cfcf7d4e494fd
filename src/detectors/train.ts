import type { TrainingSettings } from '../model/training';
import { VERSION } from '../model/version';
import type { Detector } from './detector';
import { arranged } from './inputs/study';
import type { Inputs, Table } from './inputs/table';
import { METHODS } from './methods';
import type { Session } from './session';

export async function train(
  tables: Table[],
  aliases: Inputs['aliases'],
  settings: TrainingSettings,
  session: Session,
): Promise<Detector> {
  const inputs = arranged(tables, aliases);
  const { records, notes, parts } = await METHODS[settings.kind].train(inputs, settings, session);
  const { seed, budget, seconds, wasCut } = session;
  return {
    format: 'greychain-detector',
    product: VERSION,
    roles: inputs.table.roles,
    training: { files: tables.map(({ name }) => name), records, seed, budget, seconds, wasCut, notes },
    ...parts,
  };
}
