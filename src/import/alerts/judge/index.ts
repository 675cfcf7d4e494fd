// Gives the columns of a file of alerts their roles, by their names and their values together.
import type { Role } from '../../../model/source';
import { Judge, type Judgement } from '../../judge';
import type { Column } from '../../profile';
import type { SlotKeys } from '../format';
import { PLAIN_KEYS } from '../names';
import { judgeDetails } from './details';
import { askAboutAddresses, askAboutHost, askAboutNames, judgeEnds, NO_PARTY, PARTY_ROLES } from './ends';
import { judgeSignature } from './signature';
import { judgeTime } from './time';

export const NO_TIME = 'no column is known to hold the time';

interface Known {
  /** A format's own names. */
  keys: SlotKeys;
  /** A syslog header gives a time and a host to records that have none. */
  hasTime: boolean;
  /** It is a known format, or each record has a host, so an alert that names no device is no sign of a misreading. */
  hasParty: boolean;
}

export function judgeColumns(columns: Column[], known: Known): Judgement<Role> {
  const judge = new Judge(columns, PLAIN_KEYS, known.keys);
  if (!judge.has('time')) judgeTime(judge);
  if (!judge.has('time') && !judge.has('date') && !known.hasTime) judge.ask(NO_TIME);
  if (!judge.has('signature')) judgeSignature(judge);
  judgeDetails(judge);
  judgeEnds(judge);
  askAboutAddresses(judge);
  if (!known.hasParty) {
    askAboutNames(judge);
    askAboutHost(judge);
    if (!PARTY_ROLES.some((role) => judge.has(role))) judge.ask(NO_PARTY);
  }
  return judge.conclude();
}
