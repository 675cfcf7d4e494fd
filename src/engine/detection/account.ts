import type { Detector } from '../../detectors/detector';
import { figuresOf } from '../../learn/metrics';
import { counted, numeral } from '../../model/words';

/** What a detector is and how well it did, as sentences. */
export function accountOf({ training, roles, confusion, features, learned }: Detector): string[] {
  const { macroF1, accuracy, classes } = figuresOf(confusion);
  const held = classes.reduce((sum, { support }) => sum + support, 0);
  const { leaderboard, rows } = learned.findings;
  const sampled = rows < training.records ? `${numeral(rows)} of ` : '';
  return [
    `${leaderboard[0].name} won, and learned from ${sampled}${counted(training.records, 'record')} with ${counted(features.length, 'feature')}.`,
    `On ${counted(held, 'record')} that it had not seen, the last fifth of each class ${roles.time ? 'in time' : 'in the file'}, macro-F1 is ${macroF1.toFixed(3)} and accuracy ${accuracy.toFixed(3)}.`,
    ...(training.wasCut
      ? ['The budget ran out before all that was planned, so the same seed may give another result.']
      : []),
  ];
}
