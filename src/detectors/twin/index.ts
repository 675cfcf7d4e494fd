// The digital twin of Balta et al., which learns a process from its normal operation.
import { formatCount, formatDuration } from '../../model/format';
import { twinDetectorSchema, type TwinDetector } from '../detector';
import type { DetectorMethod } from '../method';
import { AppliedTwin, TWIN_CLASSES } from './applied-twin';
import { applyTwinEdit, checkTwinEdit, formatTwinEdit } from './edits';
import { trainTwin } from './train';

export const twinMethod: DetectorMethod<TwinDetector> = {
  schema: twinDetectorSchema,
  usesChains: true,

  async train(inputs, settings, session) {
    const { twin: learned, samples, notes } = await trainTwin(inputs, settings, session);
    return { records: samples, notes, body: { version: 2, classes: TWIN_CLASSES, learned } };
  },

  apply: (detector, inputs, findFoothold) => new AppliedTwin(detector, inputs, findFoothold),

  editor: {
    // Cases name a twin by a hash of this, so its shape must not change.
    getEditablePart: ({ learned: { tags, knowledge } }) => ({ tags, knowledge }),
    check: ({ learned }, edit) => checkTwinEdit(learned, edit),
    apply: (detector, edits) => ({ ...detector, learned: edits.reduce(applyTwinEdit, detector.learned) }),
    describe: formatTwinEdit,
  },

  listColumns: () => [],
  present: ({ learned: { tags, knowledge } }) => ({ twin: { tags, knowledge } }),

  describe({ training, learned: { tags, step, dynamics } }) {
    const every = step < 1000 ? `${Math.round(step)} ms` : formatDuration(step);
    const followed = dynamics.outputs.length
      ? ` It also follows ${formatCount(dynamics.outputs.length, 'measurement')} from the control inputs alone.`
      : '';
    return [
      `A twin of ${formatCount(tags.length, 'tag')}, from ${formatCount(training.records, 'normal sample')}, one every ${every}.${followed}`,
    ];
  },
};
