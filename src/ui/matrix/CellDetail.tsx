import type { Level } from '../../model/matrix';
import { formatCount } from '../../model/format';
import type { MatrixGrouping, QueryResult } from '../../worker/api';
import { SegmentedControl, DeviceLink } from '../components/controls';
import { SentenceList } from '../components/time';
import { submitCommand } from '../state/actions';
import { useEngineQuery } from '../state/engine';

interface Props {
  threat: string;
  group: QueryResult<'matrix'>['groups'][number];
  grouping: MatrixGrouping;
  onOpen: (group: string) => void;
}

export function CellDetail({ threat, group, grouping, onOpen }: Props) {
  const cells = useEngineQuery('cell', [threat, group, grouping]).data;
  if (!cells) return null;
  const device = group.size > 1 ? group.name : group.column;
  const isEditable = group.size === 1 || group.isType;
  return (
    <div className="detail scroll" tabIndex={0} aria-live="polite">
      <h2>{threat}</h2>
      <p>
        on {group.isDevice ? <DeviceLink name={device} /> : device}{' '}
        {group.size > 1 && (
          <button onClick={() => onOpen(group.name)}>Show its {formatCount(group.size, 'device')}</button>
        )}
      </p>
      {cells.map(({ level, devices, reasons }) => (
        <section key={level}>
          <h3>
            {group.size > 1
              ? `${level} on ${formatCount(devices, 'device')}${devices > 1 ? ', for example' : ''}`
              : level}
          </h3>
          <SentenceList sentences={reasons} />
        </section>
      ))}
      {isEditable && (
        <>
          <h3>Set it yourself</h3>
          <SegmentedControl<Level>
            label="Level"
            value={cells[0].level}
            options={{ Low: 'Low', Medium: 'Medium', High: 'High' }}
            onChange={(level) => void submitCommand({ type: 'cell', cell: { threat, device, level } })}
          />
        </>
      )}
    </div>
  );
}
