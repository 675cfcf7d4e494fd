import { useQuery } from '@tanstack/react-query';
import { capitalised } from '../../model/words';
import type { SourceRow } from '../../worker/api';
import { Fields } from '../detail/Fields';
import { engine } from '../state/engine';

/** An alert's document, fetched from its cluster. If that fails, the burst's own fields stand in. */
export function RemoteDocument({
  feed,
  line,
  place,
  fields,
}: Required<SourceRow>['remote'] & Pick<SourceRow, 'fields'>) {
  const { data, error } = useQuery({
    queryKey: ['remote', feed, line, place],
    queryFn: () => engine.fetchDocument(feed, line, place),
  });
  return (
    <>
      <p className={error ? 'problem' : 'muted'}>
        {error ? capitalised(error.message) : (data?.name ?? 'Fetching the document…')}
      </p>
      {(data ?? error) && <Fields fields={data?.fields ?? fields} />}
    </>
  );
}
