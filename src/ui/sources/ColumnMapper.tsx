import { FACT_NAMES, ROLE_NAMES, type ColumnRole, type FieldsByRole, type Preview } from '../../model/source';
import { capitalised } from '../../model/words';
import { assignRole } from './roles';

const NAMES = { ...ROLE_NAMES, ...FACT_NAMES };

interface Props {
  preview: Preview;
  /** The roles of this kind of file. */
  offered: ColumnRole[];
  roles: FieldsByRole;
  onChange: (roles: FieldsByRole) => void;
}

/** The file's first records, with a choice of role over each field. */
export function ColumnMapper({ preview: { fields, rows, proposal = {} }, offered, roles, onChange }: Props) {
  const roleOf = (field: string): ColumnRole | undefined => offered.find((role) => roles[role]?.includes(field));
  function assign(field: string, chosen: string): void {
    const role = offered.find((other) => other === chosen);
    onChange(assignRole(roles, proposal, field, role));
  }
  return (
    <div className="preview" tabIndex={0} role="group" aria-label="Preview">
      <table>
        <thead>
          <tr>
            {fields.map((field) => (
              <th key={field} className={roleOf(field) && 'used'}>
                <select
                  aria-label={`Role of ${field}`}
                  value={roleOf(field) ?? ''}
                  onChange={({ target }) => assign(field, target.value)}
                >
                  <option value="">not used</option>
                  {offered.map((role) => (
                    <option key={role} value={role}>
                      {capitalised(NAMES[role])}
                    </option>
                  ))}
                </select>
                {field}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              {row.map((cell, j) => (
                <td key={j} className={roleOf(fields[j]) && 'used'}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
