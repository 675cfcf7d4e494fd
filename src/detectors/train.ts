import type { TrainingSettings } from '../model/training';
import { VERSION } from '../model/version';
import type { Detector } from './detector';
import { combineTables } from './inputs/training-set';
import type { DetectorInputs, TelemetryTable } from './inputs/table';
import { DETECTOR_METHODS } from './methods';
import type { TrainingSession } from './training-session';

export async function trainDetector(
  tables: TelemetryTable[],
  aliases: DetectorInputs['aliases'],
  settings: TrainingSettings,
  session: TrainingSession,
): Promise<Detector> {
  const inputs = combineTables(tables, aliases);
  const { records, notes, body } = await DETECTOR_METHODS[settings.kind].train(inputs, settings, session);
  const { seed, budget, seconds, wasCut } = session;
  return {
    format: 'greychain-detector',
    product: VERSION,
    roles: inputs.table.roles,
    training: { files: tables.map(({ name }) => name), records, seed, budget, seconds, wasCut, notes },
    ...body,
  };
}
