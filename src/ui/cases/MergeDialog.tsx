import { counted, listed, quoted } from '../../model/words';
import type { MergeOffer } from '../../worker/api';
import { Dialog } from '../parts/Dialog';
import type { PendingOffer } from '../state/merge';

function describeNews({ entries, authors, files, isAlike }: MergeOffer): string {
  const news = [
    ...(entries
      ? [
          counted(entries, 'verdict or other change', 'verdicts and other changes') +
            (authors.length ? ` by ${listed(authors)}` : ''),
        ]
      : []),
    ...(files.length ? [`${counted(files.length, 'file')} (${listed(files)})`] : []),
  ];
  if (news.length) return `It brings ${listed(news)}.`;
  return isAlike ? 'It holds nothing that the case lacks.' : 'It differs only in its settings.';
}

export function MergeDialog({ offer, answer }: PendingOffer) {
  const { file, into, isOpen, isAlike } = offer;
  return (
    <Dialog title={`${file} is a copy of ${isOpen ? 'this case' : 'a saved case'}`} onClose={() => answer('cancel')}>
      <div className="form">
        <p>{describeNews(offer)}</p>
        {!isAlike && (
          <p className="muted">
            Merging adds that to {quoted(into)}, and removes nothing. Where two verdicts disagree, you decide.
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
