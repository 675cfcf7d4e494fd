import { isLocalOnly } from '../../model/address';
import { InputError } from '../../model/errors';
import { toUrlKey, type AddressRange, type Indicator, type IndicatorList } from '../../model/indicators';
import { LIMITS } from '../../model/limits';
import { formatCount, formatList, formatNumber, quoteText } from '../../model/format';
import { SKIPPED, IMPORTED, RecordTally, type RecordOutcome } from '../layouts/layout';
import { findIndicators, isMatchedType } from './parse';

/** Firewalls' lists often hold these, as addresses that cannot come from the internet. */
const RESERVED = findIndicators(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
  192.168.0.0/16 224.0.0.0/4 240.0.0.0/4 fc00::/7 fe80::/10 ff00::/8`).filter((block) => block.type === 'range');

const NOUNS = {
  address: ['address', 'addresses'],
  range: ['range', 'ranges'],
  domain: ['domain', 'domains'],
  url: ['URL', 'URLs'],
  hash: ['hash', 'hashes'],
  mailbox: ['mailbox', 'mailboxes'],
} as const;

function isReserved(indicator: Indicator): boolean {
  if (indicator.type === 'range')
    return RESERVED.some(({ first, last }) => indicator.first <= first && indicator.last >= last);
  return indicator.type === 'address' && (isLocalOnly(indicator.value) || indicator.value === '255.255.255.255');
}

/** Gathers one file's indicators, and accounts for each of its records. */
export class IndicatorListBuilder {
  readonly tally = new RecordTally();
  private readonly values = new Set<string>();
  private readonly urls = new Map<string, string>();
  private readonly ranges = new Map<string, AddressRange>();
  private readonly expiries = new Map<string, number>();
  private readonly counts = new Map<Indicator['type'], number>();
  private readonly skips = new Map<string, number>();
  private readonly notes = new Set<string>();

  get size(): number {
    return this.values.size + this.urls.size + this.ranges.size;
  }

  /** Takes the indicators of one record. `text` is what stood there, for the message if there are none. */
  add(indicators: Indicator[], text: string, expiry = Infinity): RecordOutcome {
    if (!indicators.length && !text) return 'it has no indicator';
    if (!indicators.length) return `${quoteText(text)} is no address, range, domain, URL, hash or mailbox`;
    let refused: Indicator | undefined;
    for (const indicator of indicators) {
      if (isReserved(indicator)) refused = indicator;
      else this.insert(indicator, expiry);
    }
    if (this.size > LIMITS.indicators)
      throw new InputError(`it holds over ${formatNumber(LIMITS.indicators)} indicators, which is the limit`);
    return refused ? `${refused.value} is reserved for local use, and would match the site’s own traffic` : IMPORTED;
  }

  /** For a value whose type the file states. */
  addTyped(type: string, text: string, expiry?: number): RecordOutcome {
    if (!isMatchedType(type)) return this.skip(`of the type ${quoteText(type)}`);
    // MISP joins two values with a bar, and two types likewise.
    const value = /^(?:filename\||malware-sample)/.test(type) ? text.slice(text.lastIndexOf('|') + 1) : text;
    return this.add(findIndicators(value), text, expiry);
  }

  /** `what` completes “3 …”, as `revoked` does. */
  skip(what: string): RecordOutcome {
    this.skips.set(what, (this.skips.get(what) ?? 0) + 1);
    return SKIPPED;
  }

  note(sentence: string): void {
    this.notes.add(sentence);
  }

  describeSkips(): string {
    const commonest = [...this.skips].sort((a, b) => b[1] - a[1]);
    return formatList(
      commonest.map(([what, count]) => `${formatNumber(count)} ${what}`),
      8,
    );
  }

  finish(): { indicators: IndicatorList; assumed: string[] } {
    const { values, urls, expiries } = this;
    const ranges = [...this.ranges.values()].sort((a, b) => Number(a.first > b.first) - Number(a.first < b.first));
    const kinds = Array.from(this.counts, ([type, count]) => formatCount(count, NOUNS[type][0], NOUNS[type][1]));
    const assumed = [
      this.size ? `It lists ${formatList(kinds, 6)}.` : 'Nothing was read: it has no records.',
      ...(this.skips.size ? [`Skipped: ${this.describeSkips()}.`] : []),
      ...this.notes,
    ];
    return { indicators: { values, urls, ranges, expiries }, assumed };
  }

  private insert(indicator: Indicator, expiry: number): void {
    const { size, expiries } = this;
    let { value } = indicator;
    if (indicator.type === 'range') this.ranges.set(value, { value, first: indicator.first, last: indicator.last });
    else if (indicator.type === 'url') {
      const key = toUrlKey(value);
      value = this.urls.get(key) ?? value;
      this.urls.set(key, value);
    } else this.values.add(value);

    const isNew = this.size > size;
    if (isNew) this.counts.set(indicator.type, (this.counts.get(indicator.type) ?? 0) + 1);
    // One that is listed twice lasts as long as either entry.
    const until = isNew ? expiry : Math.max(expiry, expiries.get(value) ?? Infinity);
    if (until < Infinity) expiries.set(value, until);
    else if (!isNew) expiries.delete(value);
  }
}

/** Only a time in ISO 8601 can end an indicator, since a misread one would hide a match. */
export function parseExpiry(value: unknown): number {
  const [, day, clock, hours, minutes = '00'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(?:Z|([+-]\d\d):?(\d\d)?)?)?$/.exec(String(value)) ?? [];
  const time = Date.parse(`${day}T${clock ?? '23:59:59.999'}${hours ?? '+00'}:${minutes}`);
  return time > 0 ? time : Infinity;
}
