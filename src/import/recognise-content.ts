// Tells alerts, inventories, matrices and telemetry apart by their content.
import { InputError } from '../model/errors';
import type { SourceKind, InventoryRole, FieldsByRole } from '../model/source';
import { hasEndpointName } from './alerts/infer/endpoints';
import {
  holdsThreatNames,
  rankSignatureColumns,
  SIGNATURE_SCORE,
  type SignatureCandidate,
} from './alerts/infer/signature';
import { rankTimeColumns, TIME_RANK, type TimeCandidate } from './alerts/infer/time';
import { listsFindings } from './inventory/infer-columns';
import type { FileLayout } from './layouts/layout';
import { isMatrix } from './matrix';
import { holdsIpAddresses, isHostName, isNumeric, isPhrase, isWholeNumber, type ColumnProfile } from './column-profile';
import { findLabelField, findTagValueFields, hasNormalLabel } from './telemetry/roles';

/** A file in no known format, with the roles that its columns would have in either kind of file. */
interface UnrecognisedFile {
  layout: FileLayout;
  columns: ColumnProfile[];
  proposal: FieldsByRole;
  /** As an inventory, it could be read without a question. */
  namesDevices: boolean;
}

/** Numbers that alerts have too. */
const NO_MEASURE = /port|(?:id|no|pid|rev|ttl|year|level|priority|severity|score|count|time|stamp)$|^(?:ts|column\d+)$/;
const FLOW_MEASURE = /bytes|pkts|packets|octets|duration|^dur$/;
/** An alert may mention one or two of these. */
const RICH_FACTS: InventoryRole[] = ['os', 'type', 'zone', 'level', 'criticality', 'ports'];
const DEVICE_FACTS: InventoryRole[] = ['os', 'zone', 'ports', 'network', 'until'];

function hasSeverity({ proposal }: UnrecognisedFile): boolean {
  return proposal.severity?.some((field) => /sev|prio|urgen|level|risk|schwer/i.test(field)) ?? false;
}

/** Telemetry is mostly measurements, or has records that are labelled normal. Alerts have words for what happened. */
function isTelemetry(file: UnrecognisedFile, signature?: SignatureCandidate): boolean {
  const { layout, columns } = file;
  const label = findLabelField(layout);
  if (layout.id === 'arff') return true;
  if (hasSeverity(file)) return false;
  if (findTagValueFields(layout.fields).tag || (label && hasNormalLabel(layout, label))) return true;
  if (layout.unnamed) return false;
  const measures = columns.filter((column) => !NO_MEASURE.test(column.key) && column.mostly(isNumeric));
  if (signature && signature.column.field !== label && holdsThreatNames(signature.column)) return false;
  const isNamed = (signature?.nameScore ?? 0) >= SIGNATURE_SCORE.prose;
  if (!isNamed && measures.filter(({ key }) => FLOW_MEASURE.test(key)).length > 1) return true;
  const hasWords =
    signature?.nameScore || columns.some((column) => column.mostly((value) => /\p{L}{3} \p{L}{3}/u.test(value)));
  // Two ports and a priority, under names that we do not know, are no measurements.
  const mayBeAlerts =
    signature && columns.some(holdsIpAddresses) && measures.every((column) => column.mostly(isWholeNumber));
  return measures.length >= (hasWords || mayBeAlerts ? Math.max(4, layout.fields.length / 2) : 2);
}

/** How many of the two ends have a column whose name says so. */
function countSides({ columns, proposal }: UnrecognisedFile): number {
  const sides = [proposal.source ?? proposal.sourceName, proposal.target ?? proposal.targetName];
  return sides.filter((fields) => columns.some((column) => fields?.includes(column.field) && hasEndpointName(column)))
    .length;
}

/** Both kinds can have a name, an address and a date, so the other columns and the values decide. */
function isAlerts(file: UnrecognisedFile, timeRank: number, signature?: SignatureCandidate): boolean {
  const { columns, proposal } = file;
  const { nameScore = 0, score = 0, column } = signature ?? {};
  const describesDevices = DEVICE_FACTS.some((fact) => proposal[fact]);
  const sides = countSides(file);
  const isLease = proposal.until !== undefined && !hasSeverity(file);
  if (sides === 2 || (sides === 1 && timeRank > 0 && !isLease)) return true;
  if (listsFindings(columns)) return false;
  if (score >= SIGNATURE_SCORE.plain || (nameScore === SIGNATURE_SCORE.plain && !describesDevices)) return true;
  if (!timeRank) return false;

  // From here on it has a time, which may be an event's or only when a device was last seen.
  const isEventTime = timeRank >= TIME_RANK.start;
  const isPhrases = column?.mostly(isPhrase) ?? false;
  const isRichInFacts = file.namesDevices && RICH_FACTS.filter((fact) => proposal[fact]).length > 2;
  if (isRichInFacts && !isEventTime && !(column && holdsThreatNames(column))) return false;
  if (nameScore >= SIGNATURE_SCORE.strong && score >= SIGNATURE_SCORE.fair) return true;
  if (hasSeverity(file) && !proposal.criticality && (isEventTime || isPhrases)) return true;
  // A device's description may mention a threat, but hardly that of most devices, unless it stands where a rule's name would.
  const isProse = nameScore > 0 && nameScore <= SIGNATURE_SCORE.prose;
  if (column && !column.isConstant && holdsThreatNames(column) && (isEventTime || !isProse)) return true;

  const isDeviceName =
    column && proposal.name?.includes(column.field) && (column.mostly(isHostName) || !proposal.hostName);
  const namesRules = nameScore >= SIGNATURE_SCORE.fair && !isDeviceName;
  if (isEventTime) return !describesDevices || namesRules;
  if (describesDevices || (proposal.type && proposal.name)) return false;
  return namesRules || (timeRank === TIME_RANK.unknown && !nameScore && isPhrases) || (nameScore > 0 && !proposal.name);
}

/** An endpoint agent's list of its machines has a status, a risk and when each was seen, but no event. */
function listsMachines(file: UnrecognisedFile, time?: TimeCandidate, signature?: SignatureCandidate): boolean {
  const { columns, proposal, namesDevices } = file;
  const names = columns.find(({ field }) => field === proposal.name?.[0]);
  const namesThreats =
    signature && (signature.nameScore >= SIGNATURE_SCORE.prose || holdsThreatNames(signature.column));
  const isRowPerDevice = names !== undefined && names.values.length > 0.9 * names.filled;
  // With nothing else to be the signature, `First Activity` is when the device was first seen.
  const hasOnlyNames = signature?.column === names && proposal.type !== undefined && !proposal.hostName;
  const isFirstSeen = hasOnlyNames && /\bfirst/.test(time?.column.words ?? '') && countSides(file) < 2;
  const hasEvent = isFirstSeen ? names && holdsThreatNames(names) : (time?.rank ?? 0) > TIME_RANK.seen || namesThreats;
  return namesDevices && proposal.os !== undefined && isRowPerDevice && !hasEvent;
}

export function recogniseContent(file: UnrecognisedFile): SourceKind {
  const { layout, columns, proposal } = file;
  const signature = rankSignatureColumns(columns).at(0);
  const time = rankTimeColumns(columns).at(0);
  const timeRank = time?.rank ?? 0;
  if (listsMachines(file, time, signature)) return 'inventory';
  const isTimed = timeRank >= TIME_RANK.plain || findLabelField(layout) !== undefined;
  const describesDevices = proposal.os ?? proposal.zone ?? proposal.network ?? (proposal.type && proposal.name);
  const isMeasured =
    signature?.nameScore !== SIGNATURE_SCORE.plain && (isTimed || !describesDevices) && isTelemetry(file, signature);
  // Both can be full of numbers from 0 to 1, but a matrix has threats in its first column and no time or label.
  const mayBeMatrix = !isMeasured || !(isTimed || columns.at(0)?.mostly((value) => /^[\d\W]+$/.test(value)));
  if (mayBeMatrix && isMatrix(layout)) return 'matrix';
  if (isMeasured) return 'telemetry';
  // A header alone has no values to go by.
  if (!layout.sample.length && proposal.time && proposal.signature) return 'alerts';
  if (isAlerts(file, timeRank, signature)) return 'alerts';
  // Under names that say nothing, a time makes alerts the better guess.
  return file.namesDevices || (proposal.address && !timeRank) ? 'inventory' : 'alerts';
}

/** Refuses a file that cannot hold what it was taken for, or what the analyst says it does. */
export function checkContent(holds: SourceKind, layout: FileLayout, hasFormat: boolean): void {
  if (holds === 'detector') throw new InputError('it is not a detector that Greychain has saved');
  if (holds === 'matrix' && !isMatrix(layout)) {
    throw new InputError('it is not a matrix: a column of threats, then High, Medium or Low under each device');
  }
  if (holds === 'alerts' && !hasFormat && layout.fields.length < 3) {
    throw new InputError('it is not a table of alerts, an inventory, a matrix or a log in a known format');
  }
}
