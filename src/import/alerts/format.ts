import type { AlertTable } from '../../model/alerts';
import type { SeverityScale } from '../../model/source';
import type { Fields } from '../fields';
import type { Layout } from '../layouts/layout';
import type { RoleKeys } from './names';

/** Changes a record before its fields are picked. Gives nothing for a record that is no alert. */
export type Reshape = (record: Fields) => Fields | undefined;

/** What one tool's export means. The same entry serves its CSV and its JSON. */
export interface AlertFormat {
  id: string;
  /** `has` tells whether the file shows all of these space-separated fields. */
  matches(has: (fields: string) => boolean, layout: Layout): boolean;
  /** These replace the usual names, role by role. */
  keys?: RoleKeys;
  scale?: SeverityScale;
  /** The log mixes alerts with other events, which have no signature. */
  mixed?: boolean;
  /** `host` is the sensor, so it stands in only for an alert that names neither end. */
  hostIsSensor?: boolean;
  /** For a format whose records each stand for several alerts. */
  runs?(layout: Layout, alerts: AlertTable): Promise<AlertTable['runs']>;
  reshaper?(layout: Layout): Promise<Reshape | undefined> | Reshape | undefined;
}
