// Reads one file without analysing it.
import { importFile } from '../import/read';
import { formatIpv4 } from '../model/address';
import { SEVERITIES } from '../model/alerts';
import { getEntity } from '../model/entity';

export const importText = (text, options = {}, answers = []) =>
  importFile(
    { name: 'file', blob: new Blob([text]), modified: Date.UTC(2026, 9, 1) },
    options,
    answers,
    () => undefined,
  );

/** An alert table as plain objects. An end is its address, else its name. */
export function listAlerts({ count, columns, signatures, ends, entities, runs }) {
  function formatEnd(end) {
    if (end < 0) return undefined;
    const { account, address, name } = ends.labelled.get(end) ?? { address: formatIpv4(ends.ipv4[end]) };
    return account ? `account ${account}` : (address ?? name);
  }
  const listRowEntities = (row) =>
    Array.from(entities?.mentions.subarray(entities.mentionEnd[row - 1] ?? 0, entities.mentionEnd[row]) ?? [], (id) =>
      Object.values(getEntity(entities, id as number)).join(' '),
    );
  return Array.from({ length: count }, (_, row) => ({
    time: new Date(columns.time[row]).toISOString(),
    signature: signatures[columns.signature[row]].name,
    source: formatEnd(columns.source[row]),
    target: formatEnd(columns.target[row]),
    sourcePort: columns.sourcePort[row],
    port: columns.port[row],
    severity: SEVERITIES[columns.severity[row]],
    count: runs?.alerts[row] ?? 1,
    attack: signatures[columns.signature[row]].attack,
    entities: listRowEntities(row),
  }));
}

export const importAlerts = async (text, options = {}) => listAlerts((await importText(text, options)).alerts);
