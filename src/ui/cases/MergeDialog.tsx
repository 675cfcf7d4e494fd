import { formatCount, formatList, quoteText } from '../../model/format';
import type { MergeOffer } from '../../worker/api';
import { Dialog } from '../components/Dialog';
import type { PendingMergeOffer } from '../state/merge';

function describeIncomingChanges({ entries, authors, files, drafts, isAlike }: MergeOffer): string {
  const incoming = [
    ...(entries
      ? [
          formatCount(entries, 'verdict or other change', 'verdicts and other changes') +
            (authors.length ? ` by ${formatList(authors)}` : ''),
        ]
      : []),
    ...(files.length ? [`${formatCount(files.length, 'file')} (${formatList(files)})`] : []),
    ...(drafts ? [formatCount(drafts, 'draft')] : []),
  ];
  if (incoming.length) return `It brings ${formatList(incoming)}.`;
  return isAlike ? 'It holds nothing that the case lacks.' : 'It differs only in its settings.';
}

export function MergeDialog({ offer, answer }: PendingMergeOffer) {
  const { file, into, isOpen, isAlike } = offer;
  return (
    <Dialog title={`${file} is a copy of ${isOpen ? 'this case' : 'a saved case'}`} onClose={() => answer('cancel')}>
      <div className="form">
        <p>{describeIncomingChanges(offer)}</p>
        {!isAlike && (
          <p className="muted">
            Merging adds that to {quoteText(into)}, and removes nothing. Where two verdicts disagree, you decide.
          </p>
        )}
        <div className="row">
          {!isAlike && (
            <button className="primary" onClick={() => answer('merge')}>
              Merge
            </button>
          )}
          <button onClick={() => answer('separate')}>Open it as a separate case</button>
          <button onClick={() => answer('cancel')}>Cancel</button>
        </div>
      </div>
    </Dialog>
  );
}
