import type { SyntheticEvent } from 'react';
import { Card, StatsTable } from '../components/StatsTable';
import { readSubmittedForm } from '../components/form';
import { editTwin } from '../state/detectors';
import type { TwinView } from './run';

const keepIfChanged = <T,>(value: T, old: T): T | undefined => (value === old ? undefined : value);

const HEAD = ['Tag', 'Role', 'Lowest', 'Highest', 'Controller'];

export function TagLimitsForm({ name, twin: { tags, knowledge } }: { name: string; twin: TwinView }) {
  function save(event: SyntheticEvent<HTMLFormElement>): void {
    const field = readSubmittedForm(event);
    const changes = knowledge.tags.flatMap((old, i) => {
      const change = {
        low: keepIfChanged(Number(field(`low ${i}`)), old.low),
        high: keepIfChanged(Number(field(`high ${i}`)), old.high),
        device: keepIfChanged(field(`device ${i}`) ?? '', old.device),
      };
      return Object.values(change).some((value) => value !== undefined) ? { tag: tags[i].name, ...change } : [];
    });
    void editTwin(name, { type: 'tags', changes });
  }
  return (
    <Card
      title="Tags"
      about="A value past its limits is abnormal, and a setpoint outside its safe range is an attack. An alert goes to the controller of the tag that is most to blame: give its name or address in the inventory."
    >
      {/* The key fills the form anew after an undo. */}
      <form key={JSON.stringify(knowledge.tags)} className="form" onSubmit={save}>
        <StatsTable label="Limits and controllers" head={HEAD} words={HEAD}>
          {tags.map((tag, i) => (
            <tr key={i}>
              <th scope="row">{tag.name}</th>
              <td className="text">{tag.role}</td>
              {(['low', 'high'] as const).map((end) => (
                <td key={end} className="text">
                  <input
                    name={`${end} ${i}`}
                    aria-label={`${end === 'low' ? 'Lowest' : 'Highest'} ${tag.name}`}
                    type="number"
                    step="any"
                    required
                    defaultValue={knowledge.tags[i][end]}
                  />
                </td>
              ))}
              <td className="text">
                <input
                  name={`device ${i}`}
                  aria-label={`Controller of ${tag.name}`}
                  defaultValue={knowledge.tags[i].device}
                />
              </td>
            </tr>
          ))}
        </StatsTable>
        <div className="row">
          <button>Save the tags</button>
        </div>
      </form>
    </Card>
  );
}
