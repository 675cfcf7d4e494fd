import { useQuery } from '@tanstack/react-query';
import { capitalise } from '../../model/format';
import type { SourceRow } from '../../worker/api';
import { FieldList } from '../detail/FieldList';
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
        {error ? capitalise(error.message) : (data?.name ?? 'Fetching the document…')}
      </p>
      {(data ?? error) && <FieldList fields={data?.fields ?? fields} />}
    </>
  );
}
