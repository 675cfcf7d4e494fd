import { Fragment } from 'react';
import { clipped, numeral } from '../../model/words';
import type { SourceRow } from '../../worker/api';

const [MOST_FIELDS, LONGEST_VALUE] = [300, 5000];

export function Fields({ fields }: Pick<SourceRow, 'fields'>) {
  return (
    <>
      <dl className="fields">
        {fields.slice(0, MOST_FIELDS).map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{clipped(value, LONGEST_VALUE)}</dd>
          </Fragment>
        ))}
      </dl>
      {fields.length > MOST_FIELDS && (
        <p className="muted">It has {numeral(fields.length - MOST_FIELDS)} more fields.</p>
      )}
    </>
  );
}
