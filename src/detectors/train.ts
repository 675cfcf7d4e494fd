import type { TrainingSettings } from '../model/training';
import { VERSION } from '../model/version';
import { DETECTOR_VERSION, type Detector } from './detector';
import { arranged, studyOf } from './inputs/study';
import type { Inputs, Table } from './inputs/table';
import { METHODS } from './methods';
import type { Session } from './session';
import { threatModelOf } from './threat-model';
import { TWIN_CLASSES } from './twin/applied';
import { trainTwin } from './twin/train';

export async function train(
  tables: Table[],
  aliases: Inputs['aliases'],
  settings: TrainingSettings,
  session: Session,
): Promise<Detector> {
  const inputs = arranged(tables, aliases);
  const { seed, budget } = session;
  const described = (classes: string[], records: number, notes: string[]) => ({
    ...({ format: 'greychain-detector', version: DETECTOR_VERSION, product: VERSION } as const),
    classes,
    roles: inputs.table.roles,
    training: {
      files: tables.map(({ name }) => name),
      records,
      seed,
      budget,
      seconds: session.seconds,
      wasCut: session.wasCut,
      notes,
    },
  });
  if (settings.kind === 'twin') {
    const { twin, samples, notes } = await trainTwin(inputs, settings, session);
    return { ...described(TWIN_CLASSES, samples, notes), learned: twin };
  }
  const study = await studyOf(
    inputs,
    settings,
    ({ doing }) => session.begin(doing),
    METHODS[settings.kind].splitsWhole,
  );
  const [threatModel, trained] = await Promise.all([
    threatModelOf(study, session),
    METHODS[settings.kind].train(study, settings, session),
  ]);
  return { ...described(study.classes, study.labelled.length, study.notes), threatModel, ...trained };
}
