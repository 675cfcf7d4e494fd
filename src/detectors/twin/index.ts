// The digital twin of Balta et al., which learns a process from its normal operation.
import { counted, duration } from '../../model/words';
import type { TwinDetector } from '../detector';
import type { Method } from '../method';
import { AppliedTwin, TWIN_CLASSES } from './applied';
import { applyEdit } from './edits';
import { trainTwin } from './train';

export const twin: Method<TwinDetector> = {
  usesChains: true,

  async train(inputs, settings, session) {
    const { twin: learned, samples, notes } = await trainTwin(inputs, settings, session);
    return { records: samples, notes, parts: { version: 2, classes: TWIN_CLASSES, learned } };
  },

  apply: (detector, inputs, findHold) => new AppliedTwin(detector, inputs, findHold),
  edit: (detector, edits) => ({ ...detector, learned: edits.reduce(applyEdit, detector.learned) }),
  listColumns: () => [],
  present: ({ learned: { tags, knowledge } }) => ({ twin: { tags, knowledge } }),

  describe({ training, learned: { tags, step, dynamics } }) {
    const every = step < 1000 ? `${Math.round(step)} ms` : duration(step);
    const followed = dynamics.outputs.length
      ? ` It also follows ${counted(dynamics.outputs.length, 'measurement')} from the control inputs alone.`
      : '';
    return [
      `A twin of ${counted(tags.length, 'tag')}, from ${counted(training.records, 'normal sample')}, one every ${every}.${followed}`,
    ];
  },
};
