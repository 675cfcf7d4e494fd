import {
  INVENTORY_ROLE_NAMES,
  MULTI_FIELD_ROLES,
  ALERT_ROLE_NAMES,
  type ColumnRole,
  type FieldsByRole,
  type SourcePreview,
} from '../../model/source';
import { capitalise } from '../../model/format';
import { assignRole } from './roles';

/** The choice shown for a field that is read only where those before it in its role are empty. */
const FALLBACK = 'fallback';
const NAMES = { ...ALERT_ROLE_NAMES, ...INVENTORY_ROLE_NAMES };

const FallbackOption = ({ role }: { role?: ColumnRole }) =>
  role && <option value={FALLBACK}>Else {NAMES[role]}</option>;

interface Props {
  preview: SourcePreview;
  /** The roles of this kind of file. */
  offered: ColumnRole[];
  roles: FieldsByRole;
  onChange: (roles: FieldsByRole) => void;
}

/** The file's first records, with a choice of role over each field. */
export function ColumnMapper({ preview: { fields, rows, proposal = {} }, offered, roles, onChange }: Props) {
  const getRole = (field: string): ColumnRole | undefined => offered.find((role) => roles[role]?.includes(field));
  function getFallbackRole(field: string): ColumnRole | undefined {
    const role = getRole(field);
    return role && !MULTI_FIELD_ROLES.includes(role) && roles[role]?.[0] !== field ? role : undefined;
  }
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
              <th key={field} className={getRole(field) && 'used'}>
                <select
                  aria-label={`Role of ${field}`}
                  value={getFallbackRole(field) ? FALLBACK : (getRole(field) ?? '')}
                  onChange={({ target }) => assign(field, target.value)}
                >
                  <option value="">not used</option>
                  <FallbackOption role={getFallbackRole(field)} />
                  {offered.map((role) => (
                    <option key={role} value={role}>
                      {capitalise(NAMES[role])}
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
                <td key={j} className={getRole(fields[j]) && 'used'}>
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
