// The Workbench alerts of Trend Vision One, as version 3 of its API gives them.
import type { AlertFormat } from '../alerts/format';
import { isFields, toKeys, toNestedKeys, type RecordFields } from '../fields';

const toFilterKeys = (list: string): string[] => toNestedKeys('matchedRules.matchedFilters', list);

/** The values of those items of a list whose type matches. */
function listValues(list: unknown, typeField: string, type: RegExp, valueField: string): unknown[] {
  return [list]
    .flat()
    .filter(isFields)
    .flatMap((item) => (type.test(String(item[typeField])) ? [item[valueField]] : []));
}

const nameHost = ({ name, ips }: RecordFields): unknown => name || (Array.isArray(ips) ? ips[0] : ips);

/** An alert lists its entities and its indicators, each with its type. */
function addTypedFields(record: RecordFields): RecordFields {
  const entities = isFields(record.impactScope) ? record.impactScope.entities : undefined;
  const listEntities = (type: RegExp) => listValues(entities, 'entityType', type, 'entityValue');
  const listIndicators = (type: RegExp) => listValues(record.indicators, 'type', type, 'value');
  const hosts = listEntities(/^host$/).filter(isFields);
  return {
    ...record,
    // As one cell, so that the analyst is told if only the first of several is used.
    ...(hosts.length > 1 ? { affected_hosts: hosts.map(nameHost).join(';') } : { affected_host: hosts.at(0) }),
    account: listEntities(/^account$/),
    mailbox: listEntities(/^emailAddress$/),
    file: listIndicators(/^(?:filename|fullpath)$/),
    hash: listIndicators(/^file_(?:sha|md5)/),
    domain: listIndicators(/^domain$/),
    url: listIndicators(/^url$/),
  };
}

export const visionOneFormat: AlertFormat = {
  id: 'vision-one',
  matches: ({ syntax, has }) => syntax !== 'csv' && has('model createdDateTime workbenchLink|alertProvider'),
  keys: {
    time: [...toFilterKeys('matchedDateTime'), ...toKeys('createdDateTime')],
    signature: toKeys('model'),
    target: toKeys('affected_hosts'),
    host: toKeys('affected_host.ips'),
    hostName: toKeys('affected_host.name'),
    technique: toFilterKeys('mitreTechniqueIds'),
  },
  createTransform: () => addTypedFields,
};
