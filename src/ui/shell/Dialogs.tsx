import { CasesDialog } from '../cases/CasesDialog';
import { ConflictsDialog } from '../cases/Conflicts';
import { ExportDialog } from '../cases/ExportDialog';
import { MergeDialog } from '../cases/MergeDialog';
import { FeedDialog } from '../live/FeedDialog';
import { ResponseDialog } from '../response/ResponseDialog';
import { RuleDialog } from '../rules/RuleDialog';
import { QuestionDialog, SourceDialog } from '../sources/SourceDialog';
import { useMergeOffer } from '../state/merge';
import { useSelection } from '../state/selection';
import { HelpDialog } from './HelpDialog';
import { SettingsDialog } from './SettingsDialog';

export function Dialogs() {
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
      return <RuleDialog {...dialog} />;
    case 'response':
      return <ResponseDialog itemId={dialog.itemId} />;
    case 'source':
      return <SourceDialog name={dialog.name} />;
    case undefined:
      return null;
  }
}
