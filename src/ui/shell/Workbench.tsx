import { memo, useEffect, type ComponentType } from 'react';
import { AlertsView } from '../alerts/AlertsView';
import { DetectorsView } from '../detectors/DetectorsView';
import { DevicesView } from '../devices/DevicesView';
import { EntityView } from '../entity/EntityView';
import { GreyedView } from '../greyed/GreyedView';
import { HistoryView } from '../history/HistoryView';
import { MatrixView } from '../matrix/MatrixView';
import { MemoryView } from '../memory/MemoryView';
import { RulesView } from '../rules/RulesView';
import { ShiftView } from '../shift/ShiftView';
import { SourcesView } from '../sources/SourcesView';
import { engine } from '../state/engine';
import { trackNavigation } from '../state/navigation';
import { useSelection, type View } from '../state/selection';
import { ThreatsView } from '../threats/ThreatsView';
import { Timeline, TimelineLegend } from '../timeline/Timeline';
import { TriageView } from '../triage/TriageView';
import { StatusLine } from './StatusLine';

// Only an open case needs these, so the first screen loads without them.
export { ResponseDialog } from '../response/ResponseDialog';
export { RuleDialog } from '../rules/RuleDialog';

const SCREENS: Record<View, ComponentType> = {
  Shift: ShiftView,
  Entity: EntityView,
  Triage: TriageView,
  Alerts: AlertsView,
  Greyed: GreyedView,
  Matrix: MatrixView,
  Threats: ThreatsView,
  Devices: DevicesView,
  Rules: RulesView,
  Sources: SourcesView,
  History: HistoryView,
  Detectors: DetectorsView,
  Memory: MemoryView,
};
const VIEWS_WITH_TIMELINE: View[] = ['Triage', 'Alerts', 'Greyed', 'Entity'];

/** Returns how to stop. */
function holdBackgroundWorkOnInput(): () => void {
  const controller = new AbortController();
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => void engine.holdBackgroundWork(), { capture: true, signal: controller.signal });
  return () => controller.abort();
}

/** Memoised, since the app around it renders at every change of the save state. */
export const Workbench = memo(function Workbench() {
  const view = useSelection((selection) => selection.view);
  useEffect(() => trackNavigation(), []);
  useEffect(() => holdBackgroundWorkOnInput(), []);
  const hasTimeline = VIEWS_WITH_TIMELINE.includes(view);
  const Screen = SCREENS[view];
  return (
    <>
      <main className={`screen ${view.toLowerCase()}`}>
        <Screen />
      </main>
      <footer>
        {hasTimeline && <Timeline />}
        <StatusLine>{hasTimeline && <TimelineLegend />}</StatusLine>
      </footer>
    </>
  );
});
