import type { TrainingSettings } from '../model/training';
import { VERSION } from '../model/version';
import { DETECTOR_VERSION, type Detector } from './detector';
import { arranged, studyOf } from './inputs/study';
import type { Inputs, Table } from './inputs/table';
import { METHODS } from './methods';
import type { Session } from './session';
import { threatModelOf } from './threat-model';

export async function train(
  tables: Table[],
  aliases: Inputs['aliases'],
  settings: TrainingSettings,
  session: Session,
): Promise<Detector> {
  const inputs = arranged(tables, aliases);
  const study = await studyOf(inputs, settings, ({ doing }) => session.begin(doing));
  const [threatModel, trained] = await Promise.all([
    threatModelOf(study, session),
    METHODS[settings.kind].train(study, settings, session),
  ]);
  const { seed, budget, seconds, wasCut } = session;
  const files = tables.map(({ name }) => name);
  return {
    ...{ format: 'greychain-detector', version: DETECTOR_VERSION, product: VERSION },
    ...{ classes: study.classes, roles: inputs.table.roles },
    training: { files, records: study.labelled.length, seed, budget, seconds, wasCut, notes: study.notes },
    threatModel,
    ...trained,
  };
}
