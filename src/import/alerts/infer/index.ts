// Gives the columns of a file of alerts their roles, by their names and their values together.
import type { AlertRole } from '../../../model/source';
import { RoleAssigner, type RoleAssignment } from '../../role-assigner';
import type { ColumnProfile } from '../../column-profile';
import type { SlotKeys } from '../format';
import { STANDARD_KEYS } from '../field-names';
import { inferDetailColumns } from './details';
import {
  askAboutAddresses,
  askAboutHost,
  askAboutNames,
  inferEndpointColumns,
  NO_PARTY_COLUMN,
  PARTY_ROLES,
} from './endpoints';
import { inferSignatureColumn } from './signature';
import { inferTimeColumn } from './time';

export const NO_TIME_COLUMN = 'no column is known to hold the time';

interface FormatHints {
  /** A format's own names. */
  keys: SlotKeys;
  /** A syslog header gives a time and a host to records that have none. */
  hasTime: boolean;
  /** It is a known format, or each record has a host, so an alert that names no device is no sign of a misreading. */
  hasParty: boolean;
}

export function inferAlertColumns(columns: ColumnProfile[], known: FormatHints): RoleAssignment<AlertRole> {
  const assigner = new RoleAssigner(columns, STANDARD_KEYS, known.keys);
  if (!assigner.has('time')) inferTimeColumn(assigner);
  if (!assigner.has('time') && !assigner.has('date') && !known.hasTime) assigner.ask(NO_TIME_COLUMN);
  if (!assigner.has('signature')) inferSignatureColumn(assigner);
  inferDetailColumns(assigner);
  inferEndpointColumns(assigner);
  askAboutAddresses(assigner);
  if (!known.hasParty) {
    askAboutNames(assigner);
    askAboutHost(assigner);
    if (!PARTY_ROLES.some((role) => assigner.has(role))) assigner.ask(NO_PARTY_COLUMN);
  }
  return assigner.finish();
}
