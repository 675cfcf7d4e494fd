import { useState } from 'react';
import type { SourceKind, SourcePreview, SourceOptions } from '../../model/source';
import { capitalise } from '../../model/format';
import { closeDialog } from '../components/Dialog';
import { configureSource } from '../state/actions';

const CHOICES: { holds: SourceKind; label: string }[] = [
  { holds: 'indicators', label: 'Indicators of an attack' },
  { holds: 'inventory', label: 'The site’s devices' },
  { holds: 'alerts', label: 'Alerts' },
];

/** For a list, which has nothing to set but what it is. */
export function ContentChoice({
  name,
  options,
  preview,
}: {
  name: string;
  options: SourceOptions;
  preview: SourcePreview;
}) {
  const [problem, setProblem] = useState<string>();
  async function choose(holds: SourceKind): Promise<void> {
    const failure = await configureSource(name, { ...options, holds }, 'content');
    setProblem(failure);
    if (failure === undefined) closeDialog();
  }
  return (
    <div className="form">
      <pre className="list-preview">{preview.rows.map((cells) => cells.join('  ')).join('\n')}</pre>
      {problem && (
        <p role="alert" className="problem">
          {capitalise(problem)}.
        </p>
      )}
      <div className="row" role="group" aria-label="The file lists">
        {CHOICES.map(({ holds, label }) => (
          <button key={holds} onClick={() => void choose(holds)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}
