import type { Classifier, Detector, TwinDetector } from '../../detectors/detector';
import { figuresOf } from '../../learn/metrics';
import { DETECTOR_KINDS } from '../../model/training';
import { counted, duration, numeral } from '../../model/words';

/** What a detector is and how well it did, as sentences. */
export const accountOf = (detector: Detector): string[] => [
  ...('features' in detector ? ofClassifier(detector) : ofTwin(detector)),
  ...(detector.training.wasCut
    ? ['The budget ran out before all that was planned, so the same seed may give another result.']
    : []),
];

function ofTwin({ training, learned: { tags, step, dynamics } }: TwinDetector): string[] {
  const followed = dynamics.outputs.length
    ? ` It also follows ${counted(dynamics.outputs.length, 'measurement')} from the control inputs alone.`
    : '';
  return [
    `A twin of ${counted(tags.length, 'tag')}, from ${counted(training.records, 'normal sample')}, one every ${step < 1000 ? `${Math.round(step)} ms` : duration(step)}.${followed}`,
  ];
}

function ofClassifier({ training, roles, confusion, features, learned }: Classifier): string[] {
  const { macroF1, accuracy, classes } = figuresOf(confusion);
  const held = classes.reduce((sum, { support }) => sum + support, 0);
  const which =
    learned.kind === 'automl'
      ? `${learned.findings.leaderboard[0].name} won, and`
      : `${DETECTOR_KINDS[learned.kind].name} (${learned.findings.variant})`;
  const { rows } = learned.findings;
  const sampled = rows < training.records ? `${numeral(rows)} of ` : '';
  return [
    `${which} learned from ${sampled}${counted(training.records, 'record')} with ${counted(features.length, 'feature')}.`,
    `On ${counted(held, 'record')} that it had not seen, the last fifth ${learned.kind === 'sequence' ? '' : 'of each class '}${roles.time ? 'in time' : 'in the file'}, macro-F1 is ${macroF1.toFixed(3)} and accuracy ${accuracy.toFixed(3)}.`,
  ];
}
