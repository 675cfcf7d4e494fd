/** Text that is already markup. Anything else that goes into `markup` is escaped, so nothing can be forgotten. */
export class Markup {
  constructor(readonly text: string) {}
}

type MarkupValue = Markup | string | number | false | undefined | MarkupValue[];

// XML cannot hold control characters even as references.
const escapeXml = (text: string): string =>
  text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, '\ufffd');

function renderValue(part: MarkupValue): string {
  if (Array.isArray(part)) return part.map(renderValue).join('');
  if (part === false || part === undefined) return '';
  return part instanceof Markup ? part.text : escapeXml(String(part));
}

export const markup = (strings: TemplateStringsArray, ...parts: MarkupValue[]): Markup =>
  new Markup(strings.reduce((text, next, i) => text + renderValue(parts[i - 1]) + next));
