import { Fragment } from 'react';
import { truncate, formatNumber } from '../../model/format';
import type { SourceRow } from '../../worker/api';

const MOST_FIELDS = 300;
const LONGEST_VALUE = 5000;

export function FieldList({ fields }: Pick<SourceRow, 'fields'>) {
  return (
    <>
      <dl className="fields">
        {fields.slice(0, MOST_FIELDS).map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{truncate(value, LONGEST_VALUE)}</dd>
          </Fragment>
        ))}
      </dl>
      {fields.length > MOST_FIELDS && (
        <p className="muted">It has {formatNumber(fields.length - MOST_FIELDS)} more fields.</p>
      )}
    </>
  );
}

/** Facts by their labels. Those that are not known are left out. */
export function FactList({ facts }: { facts: Record<string, string | undefined> }) {
  const known = Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]));
  return <FieldList fields={known} />;
}
