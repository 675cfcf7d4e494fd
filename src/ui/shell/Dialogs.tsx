import { CasesDialog } from '../cases/CasesDialog';
import { ExportDialog } from '../cases/ExportDialog';
import { FeedDialog } from '../live/FeedDialog';
import { ResponseDialog } from '../response/ResponseDialog';
import { RuleDialog } from '../rules/RuleDialog';
import { QuestionDialog, SourceDialog } from '../sources/SourceDialog';
import { useSelection } from '../state/selection';
import { HelpDialog } from './HelpDialog';
import { SettingsDialog } from './SettingsDialog';

export function Dialogs() {
  const dialog = useSelection((selection) => selection.dialog);
  const question = useSelection(({ questions }) => questions.at(0));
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
    case 'feed':
      return <FeedDialog />;
    case 'rule':
      return <RuleDialog node={dialog.node} />;
    case 'response':
      return <ResponseDialog story={dialog.story} />;
    case 'source':
      return <SourceDialog name={dialog.name} />;
    case undefined:
      return null;
  }
}
