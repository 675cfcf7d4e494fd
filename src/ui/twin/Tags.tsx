import type { SyntheticEvent } from 'react';
import { Card, Figures } from '../detectors/figures';
import { fieldsOf } from '../parts/form';
import { teach } from '../state/detectors';
import type { TwinView } from './TwinPage';

const HEAD = ['Tag', 'Role', 'Lowest', 'Highest', 'Controller'];

export function Tags({ name, twin: { tags, knowledge } }: { name: string; twin: TwinView }) {
  function save(event: SyntheticEvent<HTMLFormElement>): void {
    const field = fieldsOf(event);
    void teach(name, {
      ...knowledge,
      tags: tags.map((_, i) => ({
        low: Number(field(`low ${i}`)),
        high: Number(field(`high ${i}`)),
        device: field(`device ${i}`) ?? '',
      })),
    });
  }
  return (
    <Card
      title="Tags"
      about="A value past its limits is abnormal, and a setpoint outside its safe range is an attack. An alert goes to the controller of the tag that is most to blame: give its name or address in the inventory."
    >
      <form className="form" onSubmit={save}>
        <Figures label="Limits and controllers" head={HEAD} words={HEAD}>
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
        </Figures>
        <div className="row">
          <button>Save the tags</button>
        </div>
      </form>
    </Card>
  );
}
