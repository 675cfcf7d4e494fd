import type { Clock } from '../model/clock';
import type { Incident } from '../model/response';
import type { OutlineSection } from './outline';

/** Attackers write alert text, so this removes line breaks and right-to-left overrides, and defangs links. */
export function createDefanger({ observables }: Incident, clock: Clock): (line: string) => string {
  const domains = new Set(observables.flatMap(({ type, value }) => (type === 'domain' ? [value] : [])));
  return (line) =>
    clock
      .localiseTimes(line)
      .replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
      .replace(/\bhttp(s?):\/\//gi, 'hxxp$1://')
      .replace(/[\w-]+(?:\.[\w-]+)+/g, (name) =>
        domains.has(name.toLowerCase()) ? name.replaceAll('.', '[.]') : name,
      );
}

export function formatSections(head: string[], sections: OutlineSection[], defang: (line: string) => string): string[] {
  const blocks = sections.map(({ heading, lines }) => [heading, ...lines.map((line) => `- ${line}`)]);
  return [[head, ...blocks].map((lines) => lines.map(defang).join('\n')).join('\n\n'), '\n'];
}
