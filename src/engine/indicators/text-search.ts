// Finds listed indicators in the text of one record.
import { refang } from '../../import/alerts/parse-entities';
import type { IndicatorList } from '../../model/indicators';
import { listUrlHosts, matchAddress, matchDomain, matchUrl } from './lookup';

/** A domain or an IPv4 address. It starts only where a word does. */
const DOTTED_NAME = /(?<![\w-])[\w-]+(?:\.[\w-]+){1,127}/g;
const AFTER_HOST = /(?::\d{1,5})?(?:[/?][^\s"'<>|\\]{0,2000})?/y;
const HASH = /(?<![a-z\d])[\da-f]{32,128}(?![a-z\d])/gi;
const MAILBOX = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+){1,127}/g;

/** Undoes JSON's escapes, as far as they hide where a word starts or a URL goes on. */
function unescapeJson(text: string): string {
  if (!text.includes('\\')) return text;
  return text
    .replaceAll('\\/', '/')
    .replaceAll('\\u0026', '&')
    .replace(/\\[\\nrt]/g, ' ');
}

/** A URL in a CSV row or a sentence runs on into what follows it, so it is tried up to each place where it may end. */
function listUrlCandidates(url: string): string[] {
  const cuts = Array.from(url.matchAll(/[,;)\]]|\.$/g), ({ index }) => url.slice(0, index));
  return [url, ...cuts.slice(0, 8)];
}

/** Ranges are tried only on a URL's host: elsewhere a version such as 120.0.0.0 would fall into one. */
function matchHost(list: IndicatorList, host: string, isInUrl: boolean): string[] {
  if (/[a-z]$/.test(host)) return matchDomain(list, host);
  if (isInUrl) return matchAddress(list, host);
  return list.values.has(host) ? [host] : [];
}

/** Whatever this learns to find, `IndicatorPrefilter` must let through. */
export function* searchRecordText(list: IndicatorList, record: string): Generator<string> {
  const text = refang(unescapeJson(record));
  for (const { 0: name, index } of text.matchAll(DOTTED_NAME)) {
    const host = name.toLowerCase();
    yield* matchHost(list, host, text.endsWith('://', index));
    if (!listUrlHosts(list).has(host)) continue;
    AFTER_HOST.lastIndex = index + name.length;
    const rest = AFTER_HOST.exec(text)?.[0] ?? '';
    for (const url of listUrlCandidates(host + rest)) yield* matchUrl(list, url);
  }
  const others = [...(text.match(HASH) ?? []), ...((text.includes('@') && text.match(MAILBOX)) || [])];
  yield* others.map((value) => value.toLowerCase()).filter((value) => list.values.has(value));
}
