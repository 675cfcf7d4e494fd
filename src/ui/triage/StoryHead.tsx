import { VERDICTS, type Verdict } from '../../model/triage';
import { counted } from '../../model/words';
import type { StoryView } from '../../worker/api';
import { CommandButton, StandingTags } from '../parts/controls';
import { MarkedNotice } from '../parts/MarkedNotice';
import { useClock } from '../parts/time';
import { VERDICT_KEYS } from '../state/commands';
import { usePreferences } from '../state/preferences';
import { useSelection } from '../state/selection';
import { noteKeyOf } from '../state/subjects';
import { NoteField } from './NoteField';
import { TacticStrip } from './TacticStrip';

/** The verdict that it has or had, with its note. */
function Outcome({ story: { status, judgement, newAlerts = 0 } }: { story: StoryView }) {
  if (!judgement) return null;
  const verdict = VERDICTS[judgement.verdict].toLowerCase();
  if (status === 'reopened')
    return (
      <b>
        It was {judgement.verdict === 'escalated' ? verdict : `closed as ${verdict}`}, and has gained{' '}
        {counted(newAlerts, 'alert')} since.{' '}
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

export function StoryHead({ story }: { story: StoryView }) {
  const clock = useClock();
  const name = usePreferences((preferences) => preferences.name);
  const hasMarks = useSelection(({ marked }) => marked.stories.length + marked.nodes.length > 0);
  const carried = useSelection((selection) => selection.carried.length);
  const noteKey = useSelection(({ notes }) => noteKeyOf(notes, story));
  return (
    <div className="story-head">
      <h2>
        {story.title} <StandingTags of={story} />
      </h2>
      <p className="account" tabIndex={0}>
        <Outcome story={story} />
        {clock.prose(story.account)}
      </p>
      <MarkedNotice scope="chain" />
      <div className="row">
        {(Object.keys(VERDICT_KEYS) as Verdict[]).map((verdict) => (
          <CommandButton key={verdict} command={VERDICT_KEYS[verdict]}>
            {verdict === 'authorised' ? 'Authorised' : undefined}
          </CommandButton>
        ))}
        {story.status === 'closed' || story.status === 'escalated' ? (
          <CommandButton command="o" />
        ) : (
          <CommandButton command="i">{name && story.owner === name ? 'Hand back' : 'Take'}</CommandButton>
        )}
        <CommandButton command="R">Respond</CommandButton>
        {(hasMarks || carried > 0) && (
          <CommandButton command="m">
            {carried ? `Merge with ${counted(carried, 'step')} marked elsewhere` : 'Merge'}
          </CommandButton>
        )}
        <NoteField noteKey={noteKey} />
      </div>
      <TacticStrip nodes={story.nodes} />
    </div>
  );
}
