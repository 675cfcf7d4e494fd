import { Fragment } from 'react';
import { ENTITY_TYPES, type Entity, type EntityType } from '../../model/entity';
import { PivotLink } from '../components/links';

const LABELS: Record<EntityType, string> = {
  account: 'Accounts',
  mailbox: 'Mailboxes',
  file: 'Files',
  hash: 'Hashes',
  domain: 'Domains',
  url: 'URLs',
};

/** What a step's alerts name besides their ends. */
export function EntityList({ entities }: { entities: Entity[] }) {
  return (
    <dl className="fields" aria-label="Entities">
      {ENTITY_TYPES.map((type) => {
        const values = entities.flatMap((entity) => (entity.type === type ? [entity.value] : []));
        return (
          values.length > 0 && (
            <Fragment key={type}>
              <dt>{LABELS[type]}</dt>
              <dd>
                {values.sort().map((value) => (
                  <div key={value}>
                    <PivotLink to={{ type, value }} />
                  </div>
                ))}
              </dd>
            </Fragment>
          )
        );
      })}
    </dl>
  );
}
