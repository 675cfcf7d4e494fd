import { useState } from 'react';
import type { Content, Preview, SourceOptions } from '../../model/source';
import { capitalised } from '../../model/words';
import { closeDialog } from '../parts/Dialog';
import { configureSource } from '../state/actions';

const CHOICES: [Content, string][] = [
  ['indicators', 'Indicators of an attack'],
  ['inventory', 'The site’s devices'],
  ['alerts', 'Alerts'],
];

/** For a list, which has nothing to set but what it is. */
export function ContentChoice({ name, options, preview }: { name: string; options: SourceOptions; preview: Preview }) {
  const [problem, setProblem] = useState<string>();
  async function choose(holds: Content): Promise<void> {
    const failure = await configureSource(name, { ...options, holds }, 'content');
    setProblem(failure);
    if (failure === undefined) closeDialog();
  }
  return (
    <div className="form">
      <pre className="list-preview">{preview.rows.map((cells) => cells.join('  ')).join('\n')}</pre>
      {problem && (
        <p role="alert" className="problem">
          {capitalised(problem)}.
        </p>
      )}
      <div className="row" role="group" aria-label="The file lists">
        {CHOICES.map(([holds, label]) => (
          <button key={holds} onClick={() => void choose(holds)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}
