// The packets that a firewall reports to DShield: https://isc.sans.edu/specs/
import { InputError } from '../../model/errors';
import type { FileLayout } from '../layouts/layout';

/** The time with its offset, the user, a count, the source and its port, the target and its port, the protocol and any flags. */
const ROW =
  /^\d{4}-\d\d-\d\d [\d:]{8} ?[+-][\d:]+\t\d+\t\d+(?:\t[\da-f]*[.:][\da-f.:]+\t[\d?-]*){2}\t[\w?-]+(?:\t\w*)?$/i;

/** A question about its columns would offer the protocol as the signature, and have every packet read as an alert. */
export function refuseDshieldLog({ fields, sample }: FileLayout): void {
  const rows = sample.filter((record) => ROW.test(fields.map((field) => record.get(field) ?? '').join('\t')));
  if (rows.length > sample.length / 2)
    throw new InputError(
      'it is a log of connections in DShield’s format, which names no threat; use the alerts of the firewall or its IDS',
    );
}
