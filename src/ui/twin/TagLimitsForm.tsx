import type { SyntheticEvent } from 'react';
import { DraftInput } from '../components/DraftInput';
import { Card, StatsTable } from '../components/StatsTable';
import { readSubmittedForm } from '../components/form';
import { editTwin } from '../state/detectors';
import { getTagDraftKey, TAG_FIELDS, type TagField } from '../state/draft-keys';
import { dropDraftsAfter } from '../state/drafts';
import type { TwinView } from './run';

const keepIfChanged = <T,>(value: T, old: T): T | undefined => (value === old ? undefined : value);

const FIELDS = Object.keys(TAG_FIELDS) as TagField[];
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
    const draftKeys = tags.flatMap((tag) => FIELDS.map((part) => getTagDraftKey(name, tag.name, part)));
    void dropDraftsAfter(editTwin(name, { type: 'tags', changes }), draftKeys);
  }
  const bindField = (i: number, field: TagField) => ({
    name: `${field} ${i}`,
    'aria-label': `${TAG_FIELDS[field]} ${tags[i].name}`,
    draftKey: getTagDraftKey(name, tags[i].name, field),
    defaultValue: String(knowledge.tags[i][field]),
  });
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
                  <DraftInput {...bindField(i, end)} type="number" step="any" required />
                </td>
              ))}
              <td className="text">
                <DraftInput {...bindField(i, 'device')} />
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
