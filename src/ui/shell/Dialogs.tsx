import { CasesDialog } from '../cases/CasesDialog';
import { ConflictsDialog } from '../cases/Conflicts';
import { ExportDialog } from '../cases/ExportDialog';
import { MergeDialog } from '../cases/MergeDialog';
import { FeedDialog } from '../live/FeedDialog';
import { QuestionDialog, SourceDialog } from '../sources/SourceDialog';
import { useMergeOffer } from '../state/merge';
import { useSelection } from '../state/selection';
import { HelpDialog } from './HelpDialog';
import { SettingsDialog } from './SettingsDialog';
import type * as Workbench from './Workbench';

export function Dialogs({ workbench }: { workbench?: typeof Workbench }) {
  const dialog = useSelection((selection) => selection.dialog);
  const question = useSelection(({ questions }) => questions.at(0));
  const merge = useMergeOffer(({ pending }) => pending);
  if (merge) return <MergeDialog {...merge} />;
  if (question) return <QuestionDialog key={`${question.name} ${question.doubt}`} question={question} />;
  switch (dialog?.type) {
    case 'help':
      return <HelpDialog />;
    case 'settings':
      return <SettingsDialog />;
    case 'export':
      return <ExportDialog />;
    case 'cases':
      return <CasesDialog />;
    case 'conflicts':
      return <ConflictsDialog />;
    case 'feed':
      return <FeedDialog />;
    case 'rule':
      return workbench && <workbench.RuleDialog {...dialog} />;
    case 'response':
      return workbench && <workbench.ResponseDialog itemId={dialog.itemId} />;
    case 'source':
      return <SourceDialog name={dialog.name} />;
    case undefined:
      return null;
  }
}
