import type { TrainingSettings } from '../../model/training';
import type { TwinEdit } from '../../model/twin';
import { formatCount, formatList, quoteText } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { addFiles, changeCase, downloadBlob, openCase, submitCommand, notifyError } from './actions';
import { queryEngine, engine } from './engine';
import { notify } from './notices';
import { select, showFile, useSelection } from './selection';

export async function startTraining(names: string[], settings: TrainingSettings): Promise<void> {
  await changeCase(async () => {
    const originalCase = await queryEngine('overview');
    const { name, unsavedFile } = await engine.train(names, settings);
    if (unsavedFile) {
      notify({
        text: `The detector ${name} is trained, but its case ${quoteText(originalCase.name)} is no longer open.`,
        isProblem: true,
        offer: { label: 'Add it to that case', run: () => void addDetectorToCase(originalCase.id, name, unsavedFile) },
      });
    } else if (useSelection.getState().view === 'Detectors') showFile(name);
    else notify({ text: `The detector ${name} is trained.`, offer: { label: 'Show', run: () => showFile(name) } });
  }, 'No detector was trained');
}

/** If the case cannot be opened, the training is not lost: the detector is saved as a file. */
async function addDetectorToCase(caseId: string, name: string, detector: Blob): Promise<void> {
  await openCase(caseId);
  if ((await queryEngine('overview')).id === caseId) await addFiles([{ name, file: new File([detector], name) }]);
  else downloadBlob(`${name}.json`, detector);
}

export async function runDetector(detector: string, telemetry: string): Promise<void> {
  await changeCase(async () => {
    const {
      counts: [normal, ...others],
      noAlertsReason: hindrance,
    } = await engine.detect(detector, telemetry);
    const found = formatList(
      others.flatMap(({ label, count }) => (count ? `${formatCount(count, 'record')} as ${quoteText(label)}` : [])),
      4,
    );
    const save = { label: 'Save the labels', run: () => savePredictions(detector, telemetry) };
    if (!found) notify({ text: `It found nothing in ${formatCount(normal.count, 'record')}.` });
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
  void engine.exportPredictions(detector, telemetry).then((blob) => downloadBlob('predictions.csv', blob), notifyError);

export const exportDetector = (name: string): void =>
  void engine.exportDetector(name).then((blob) => downloadBlob(name.replace(/(\.json)?$/, '.json'), blob), notifyError);

export const editTwin = (name: string, edit: TwinEdit): Promise<boolean> => submitCommand({ type: 'twin', name, edit });

export type DetectorDetails = NonNullable<QueryResult<'detector'>>;
