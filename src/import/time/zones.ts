// Zones that a file states itself: in a field of each record, or in the name of its time column.
import { FixedOffsetZone, IANAZone, type Zone } from 'luxon';

// Only abbreviations with one meaning: CST, IST and BST each name several zones.
// prettier-ignore
export const ZONE_HOURS = new Map(Object.entries({
  z: 0, utc: 0, gmt: 0, ut: 0, wet: 0, west: 1, cet: 1, mez: 1, cest: 2, mesz: 2, eet: 2, eest: 3, msk: 3, sgt: 8,
  hkt: 8, awst: 8, jst: 9, kst: 9, aest: 10, aedt: 11, nzst: 12, nzdt: 13, edt: -4, est: -5, cdt: -5, mdt: -6, mst: -7,
  pdt: -7, pst: -8,
}));

const OFFSET = /^(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?$/i;

/** An offset or an abbreviation, in minutes. */
export function parseFixedOffset(text: string): number | undefined {
  const [, sign, hours, minutes = '0'] = OFFSET.exec(text) ?? [];
  if (sign) return Number(`${sign}1`) * (60 * Number(hours) + Number(minutes));
  const known = ZONE_HOURS.get(text.toLowerCase());
  return known === undefined ? undefined : 60 * known;
}

/** An IANA name, an offset or an abbreviation. */
export function parseZone(text: string): Zone | undefined {
  const offset = parseFixedOffset(text);
  if (offset !== undefined) return FixedOffsetZone.instance(offset);
  return text.includes('/') && IANAZone.isValidZone(text) ? IANAZone.create(text) : undefined;
}

/** The zone in `TimeGenerated [UTC]`, `Time (UTC+01:00)` or `timestamp_utc`. */
export function findZoneInFieldName(field: string): Zone | undefined {
  const bracketed = /[([]([^()[\]]+)[)\]]$/.exec(field)?.[1];
  if (bracketed) return parseZone(bracketed.trim());
  return /^(?:utc|gmt)|(?:utc|gmt)$/i.test(field) ? FixedOffsetZone.utcInstance : undefined;
}
