import { useCallback, useState } from 'react';
import type { MatrixSettings } from '../../model/matrix';
import { formatCount } from '../../model/format';
import type { MatrixGrouping } from '../../worker/api';
import { SegmentedControl, EmptyState } from '../components/controls';
import { setMatrixSettings } from '../state/actions';
import { useEngineQuery } from '../state/engine';
import { useSelectedItem } from '../state/selection-queries';
import { CellDetail } from './CellDetail';
import { HeatMap, type CellPosition } from './HeatMap';
import './matrix.css';

/** With more devices than this, the map starts out grouped. */
const FEW_DEVICES = 40;

function Settings({ settings }: { settings: MatrixSettings }) {
  const [rho, setRho] = useState(settings.rho);
  function commit(): void {
    if (rho !== settings.rho) void setMatrixSettings({ ...settings, rho });
  }
  return (
    <>
      <label className="check" title="The smaller it is, the more the grades differ. The paper uses 0.5.">
        Resolution ρ
        <input
          type="range"
          aria-label="Resolution factor ρ"
          min={0.05}
          max={1}
          step={0.05}
          value={rho}
          onChange={({ target }) => setRho(target.valueAsNumber)}
          onPointerUp={commit}
          onKeyUp={commit}
          onBlur={commit}
        />
        {rho.toFixed(2)}
      </label>
      <select
        aria-label="Reference vector"
        title="What each threat is compared with, to get its grade"
        value={settings.reference}
        onChange={({ target }) =>
          void setMatrixSettings({ ...settings, reference: target.value as MatrixSettings['reference'] })
        }
      >
        <option value="overall">Against the overall maximum</option>
        <option value="device">Against each device’s maximum</option>
      </select>
    </>
  );
}

export function MatrixView() {
  const overview = useEngineQuery('overview', []).data;
  const item = useSelectedItem();
  const [choice, setChoice] = useState<MatrixGrouping | 'chain'>();
  const [open, setOpen] = useState<string>();
  const [names, setNames] = useState<{ threat: string; group: string }>();
  const scope = choice ?? ((overview?.columns ?? 0) > FEW_DEVICES ? 'type' : 'device');
  const groupBy = scope === 'chain' ? 'device' : scope;
  const matrix = useEngineQuery('matrix', [{ groupBy, open, itemId: scope === 'chain' ? item?.id : undefined }]).data;
  const onChoose = useCallback(
    ([row, column]: CellPosition) =>
      matrix && setNames({ threat: matrix.threats[row], group: matrix.groups[column].name }),
    [matrix],
  );
  function changeScope(chosenScope: typeof scope): void {
    setChoice(chosenScope);
    setOpen(undefined);
  }
  if (!overview || !matrix) return null;
  if (!matrix.size.threats) return <EmptyState>The matrix needs alerts, or a supplied matrix.</EmptyState>;

  const chosen: CellPosition = [
    matrix.threats.indexOf(names?.threat ?? ''),
    matrix.groups.findIndex(({ name }) => name === names?.group),
  ];
  const isChosen = !chosen.includes(-1);
  return (
    <>
      <div className="pane">
        <div className="toolbar">
          <SegmentedControl
            label="Columns"
            value={scope}
            options={{ type: 'By type', zone: 'By zone', device: 'Every device', chain: 'Selected chain' }}
            onChange={changeScope}
          />
          {open !== undefined && (
            <button className="chip" onClick={() => setOpen(undefined)}>
              {open} ✕
            </button>
          )}
          <span className="spacer" />
          <Settings settings={overview.settings} />
        </div>
        <HeatMap key={`${scope} ${open}`} matrix={matrix} chosen={isChosen ? chosen : undefined} onChoose={onChoose} />
      </div>
      <aside className="side" aria-label="Details">
        {isChosen ? (
          <CellDetail
            threat={matrix.threats[chosen[0]]}
            group={matrix.groups[chosen[1]]}
            grouping={groupBy}
            onOpen={setOpen}
          />
        ) : (
          <EmptyState>
            {formatCount(matrix.size.threats, 'threat')} by {formatCount(matrix.size.devices, 'device')}. A cell is Low
            (L), Medium (M) or High (H). High means that a threat fits a device and stands out from what is usual there,
            so an alert for it is credible. The stronger the colour, the higher the grade. Select a cell for its
            reasons.
          </EmptyState>
        )}
      </aside>
    </>
  );
}
