import type { TrainingSettings } from '../../model/training';
import type { TwinEdit } from '../../model/twin';
import { counted, listed, quoted } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import { addFiles, change, download, openCase, record, tell } from './actions';
import { ask, engine } from './engine';
import { notify } from './notices';
import { select, showFile, useSelection } from './selection';

export async function train(names: string[], settings: TrainingSettings): Promise<void> {
  await change(async () => {
    const home = await ask('overview');
    const { name, homeless } = await engine.train(names, settings);
    if (homeless) {
      notify({
        text: `The detector ${name} is trained, but its case ${quoted(home.name)} is no longer open.`,
        isProblem: true,
        offer: { label: 'Add it to that case', run: () => void addTo(home.id, name, homeless) },
      });
    } else if (useSelection.getState().view === 'Detectors') showFile(name);
    else notify({ text: `The detector ${name} is trained.`, offer: { label: 'Show', run: () => showFile(name) } });
  }, 'No detector was trained');
}

/** If the case cannot be opened, the training is not lost: the detector is saved as a file. */
async function addTo(caseId: string, name: string, detector: Blob): Promise<void> {
  await openCase(caseId);
  if ((await ask('overview')).id === caseId) await addFiles([{ name, file: new File([detector], name) }]);
  else download(`${name}.json`, detector);
}

export async function runDetector(detector: string, telemetry: string): Promise<void> {
  await change(async () => {
    const {
      counts: [normal, ...others],
      hindrance,
    } = await engine.detect(detector, telemetry);
    const found = listed(
      others.flatMap(({ label, count }) => (count ? `${counted(count, 'record')} as ${quoted(label)}` : [])),
      4,
    );
    const save = { label: 'Save the labels', run: () => savePredictions(detector, telemetry) };
    if (!found) notify({ text: `It found nothing in ${counted(normal.count, 'record')}.` });
    else if (hindrance)
      notify({
        text: `It flagged ${found}. They are not added as alerts, since ${hindrance}.`,
        isProblem: true,
        offer: save,
      });
    else
      notify({
        text: `It flagged ${found}, and its alerts are now in the case.`,
        offer: { label: 'Triage', run: () => select({ view: 'Triage' }) },
      });
  }, `${telemetry} was not scored`);
}

export const savePredictions = (detector: string, telemetry: string): void =>
  void engine.predictions(detector, telemetry).then((blob) => download('predictions.csv', blob), tell);

export const exportDetector = (name: string): void =>
  void engine.exportDetector(name).then((blob) => download(name.replace(/(\.json)?$/, '.json'), blob), tell);

export const editTwin = (name: string, edit: TwinEdit): Promise<boolean> => record({ type: 'twin', name, edit });

export type DetectorView = NonNullable<QueryResult<'detector'>>;
