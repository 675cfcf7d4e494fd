// A twin and its run over a table, as the page sees them.
import { percent } from '../../model/words';
import type { QueryResult } from '../../worker/api';
import type { DetectorView } from '../state/detectors';

export type TwinView = NonNullable<DetectorView['twin']>;
export type Run = NonNullable<QueryResult<'episodes'>>;
export type Episode = Run['episodes'][number];

export const describeBlame = ({ tags }: TwinView, blame: Episode['blame']): string =>
  blame.map(({ tag, share }) => `${tags[tag].name} ${percent(share)}`).join(', ');
