import { useMutation } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { CLUSTER_PRESETS, type ClusterPreset, type ClusterQuery } from '../../model/feed';
import { DAY } from '../../model/time';
import { capitalise, formatCount } from '../../model/format';
import { engine } from '../state/engine';
import { readSignInFields } from './SignInFields';

const RANGES = {
  1: 'The last day, and new alerts',
  7: 'The last week, and new alerts',
  30: 'The last 30 days, and new alerts',
  fixed: 'Between two times',
};

export function readClusterQuery(field: (name: string) => string | undefined): ClusterQuery {
  const readTime = (name: string): number | undefined => (field(name) ? Date.parse(`${field(name)}Z`) : undefined);
  return {
    index: field('index') ?? '',
    filter: field('filter') ?? '',
    preset: field('preset') as ClusterPreset,
    start: readTime('start') ?? Date.now() - Number(field('range')) * DAY,
    end: readTime('end'),
  };
}

export function ClusterFields() {
  const listId = useId();
  const [isFixed, setFixed] = useState(false);
  const [preset, setPreset] = useState<ClusterPreset>('ecs');
  // Until the analyst types one, the pattern is the preset's usual one.
  const [typedIndex, setTypedIndex] = useState<string>();
  // A mutation, since a query's key would keep the sign-in in the cache.
  const indexes = useMutation({
    networkMode: 'always',
    mutationFn: (form: HTMLFormElement | null) =>
      engine.listIndexes((new FormData(form ?? undefined).get('address') as string).trim(), readSignInFields(form)),
  });
  return (
    <>
      <div className="row end">
        <label>
          Index or pattern
          <input
            name="index"
            required
            list={listId}
            autoComplete="off"
            value={typedIndex ?? CLUSTER_PRESETS[preset].index}
            onChange={({ target }) => setTypedIndex(target.value)}
          />
        </label>
        <datalist id={listId}>
          {indexes.data?.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <button
          type="button"
          disabled={indexes.isPending}
          onClick={({ currentTarget }) => {
            // A browser offers only the names that fit what the field holds.
            setTypedIndex(typedIndex ?? '');
            indexes.mutate(currentTarget.form);
          }}
        >
          List the indexes
        </button>
        <label>
          Kind of index
          <select name="preset" value={preset} onChange={({ target }) => setPreset(target.value as ClusterPreset)}>
            {Object.entries(CLUSTER_PRESETS).map(([id, { name }]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      {indexes.data && <p role="status">The field above now offers {formatCount(indexes.data.length, 'name')}.</p>}
      {indexes.error && (
        <p role="alert" className="problem">
          {capitalise(indexes.error.message)}
        </p>
      )}
      <div className="row">
        <label>
          Time
          <select name="range" defaultValue="7" onChange={({ target }) => setFixed(target.value === 'fixed')}>
            {Object.entries(RANGES).map(([days, name]) => (
              <option key={days} value={days}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {isFixed && (
          <>
            <label>
              From, in UTC
              <input name="start" type="datetime-local" required />
            </label>
            <label>
              To (empty to follow new alerts)
              <input name="end" type="datetime-local" />
            </label>
          </>
        )}
      </div>
      <label>
        Filter, in Lucene’s syntax
        <input name="filter" placeholder="rule.level:>=5 AND NOT agent.name:lab*" />
      </label>
    </>
  );
}
