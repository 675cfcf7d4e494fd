import { dropRoutine } from '../../model/chain';
import { VERDICTS, type Verdict } from '../../model/triage';
import { formatCount } from '../../model/format';
import type { InboxItemView } from '../../worker/api';
import { CommandButton, TriageStatusTags } from '../components/controls';
import { MarkedNotice } from '../components/MarkedNotice';
import { Sentence } from '../components/time';
import { VERDICT_KEYS } from '../state/commands';
import { findItemDraftKey, useDrafts } from '../state/drafts';
import { usePreferences } from '../state/preferences';
import { useSelection } from '../state/selection';
import { NoteField } from '../components/NoteField';
import { TacticStrip } from './TacticStrip';

/** The verdict that it has or had, with its note. */
function VerdictSummary({ item: { status, judgement, newAlerts = 0 } }: { item: InboxItemView }) {
  if (!judgement) return null;
  const verdict = VERDICTS[judgement.verdict].toLowerCase();
  if (status === 'reopened')
    return (
      <b>
        It was {judgement.verdict === 'escalated' ? verdict : `closed as ${verdict}`}
        {judgement.note && (
          <>
            {' '}
            (<q>{judgement.note}</q>)
          </>
        )}
        , and has gained {formatCount(newAlerts, 'alert')} since.{' '}
      </b>
    );
  return (
    judgement.note && (
      <b>
        {status === 'escalated' ? 'Escalated' : `Closed as ${verdict}`}: <q>{judgement.note}</q>{' '}
      </b>
    )
  );
}

export function InboxItemHeader({ item }: { item: InboxItemView }) {
  const name = usePreferences((preferences) => preferences.name);
  const hasMarks = useSelection(({ marked }) => marked.items.length + marked.nodes.length > 0);
  const carried = useSelection((selection) => selection.carried.length);
  const noteKey = useDrafts(({ drafts }) => findItemDraftKey(drafts, 'note', item));
  return (
    <div className="item-header">
      <h2>
        {item.title} <TriageStatusTags item={item} />
      </h2>
      <p className="account" tabIndex={0}>
        <VerdictSummary item={item} />
        <Sentence text={item.account} />
      </p>
      <MarkedNotice scope="chain" />
      <div className="row">
        {(Object.keys(VERDICT_KEYS) as Verdict[]).map((verdict) => (
          <CommandButton key={verdict} command={VERDICT_KEYS[verdict]}>
            {verdict === 'authorised' ? 'Authorised' : undefined}
          </CommandButton>
        ))}
        {item.status === 'closed' || item.status === 'escalated' ? (
          <CommandButton command="o" />
        ) : (
          <CommandButton command="i">{name && item.owner === name ? 'Hand back' : 'Take'}</CommandButton>
        )}
        <CommandButton command="R">Respond</CommandButton>
        {(hasMarks || carried > 0) && (
          <CommandButton command="m">
            {carried ? `Merge with ${formatCount(carried, 'step')} marked elsewhere` : 'Merge'}
          </CommandButton>
        )}
        <NoteField noteKey={noteKey} />
      </div>
      <TacticStrip nodes={dropRoutine(item.nodes)} />
    </div>
  );
}
