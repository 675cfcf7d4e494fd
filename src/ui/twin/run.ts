// A twin and its run over a table, as the page sees them.
import { formatPercent } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import type { DetectorDetails } from '../state/detectors';

export type TwinView = NonNullable<DetectorDetails['twin']>;
export type TwinRunView = NonNullable<QueryResult<'episodes'>>;
export type EpisodeView = TwinRunView['episodes'][number];

export const describeBlame = ({ tags }: TwinView, blame: EpisodeView['blame']): string =>
  blame.map(({ tag, share }) => `${tags[tag].name} ${formatPercent(share)}`).join(', ');
