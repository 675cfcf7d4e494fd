import { ROLES, type ColumnChoice, type Preview, type Role } from '../../model/source';

const ROLE_NAMES: Record<Role, string> = {
  time: 'Time',
  date: 'Date, if apart',
  signature: 'Signature',
  source: 'Source',
  sourceName: 'Source’s name',
  target: 'Target',
  targetName: 'Target’s name',
  host: 'Reporting host',
  hostName: 'Reporting host’s name',
  port: 'Target port',
  sourcePort: 'Source port',
  severity: 'Severity',
  technique: 'ATT&CK technique',
  tactic: 'ATT&CK tactic',
  class: 'Class or tags',
  cve: 'CVE',
  account: 'Account',
  mailbox: 'Mailbox',
  file: 'File',
  hash: 'Hash',
  domain: 'Domain',
  url: 'URL',
};

interface Props {
  preview: Preview;
  columns: ColumnChoice;
  onChange: (columns: ColumnChoice) => void;
}

/** The file's first records, with a choice of role over each field. */
export function ColumnMapper({ preview: { fields, rows }, columns, onChange }: Props) {
  const roleOf = (field: string): Role | undefined => ROLES.find((role) => columns[role] === field);
  function assign(field: string, role: string): void {
    const others = Object.entries(columns).filter(([, other]) => other !== field);
    onChange(Object.fromEntries(role ? [...others, [role, field]] : others));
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
                  {ROLES.map((role) => (
                    <option key={role} value={role}>
                      {ROLE_NAMES[role]}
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
