import { useQuery } from '@tanstack/react-query';
import { useClock } from '../components/time';
import { changeCase, openCase } from '../state/actions';
import { engine, useEngineStatus } from '../state/engine';
import { LockedCases } from './Passphrase';

/** The cases that this browser keeps. */
export function CaseList({ current }: { current?: string }) {
  const saveState = useEngineStatus(({ save }) => save.state);
  const { data: cases = [] } = useQuery({
    queryKey: ['cases', saveState],
    queryFn: () => engine.listCases(),
    staleTime: 0,
  });
  const clock = useClock();
  function remove(id: string, name: string): void {
    if (confirm(`Delete “${name}” and its files from this browser? That cannot be undone.`))
      void changeCase(() => engine.deleteCase(id), 'The case was not deleted');
  }
  if (!cases.length) return <LockedCases />;
  return (
    <section className="case-list">
      <h3>Saved in this browser</h3>
      <ul>
        {cases.map(({ id, name: given, changed, filed }) => {
          const name = given || 'Untitled case';
          return (
            <li key={id}>
              <button className="link" disabled={id === current} onClick={() => void openCase(id)}>
                {name}
              </button>
              <span className="muted">
                {id === current ? 'open' : clock.formatFull(changed).slice(0, 16)},{' '}
                {filed ? `in a file since ${clock.formatShort(filed)}` : 'in no file'}
              </span>
              <button className="quiet" aria-label={`Delete ${name}`} onClick={() => remove(id, name)}>
                Delete
              </button>
            </li>
          );
        })}
      </ul>
      <LockedCases />
    </section>
  );
}
