// Texts that say only that something was found, by which kind of tool, or with which verdict.
import { normaliseWords } from '../../../model/format';
import type { ColumnProfile } from '../../column-profile';

const GENERIC_WORDS = new Set(
  `security event events alert alerts alarm threat intrusion ips ids idp attack signature detection detected prevention
  prevented blocked found match matched log message notification incident generic system network rule policy triggered
  new syslog audit warning utm firewall antivirus activity
  true false yes no malicious suspicious benign clean signed unsigned valid invalid`.split(/\s+/),
);

/** Its values are such as "Security event", "4711: IPS" or "Malicious". `toolWords` are those of the tool's own name. */
export function holdsGenericTitles(column: ColumnProfile, toolWords: string[] = []): boolean {
  return column.mostly((value) => {
    const words = normaliseWords(value)
      .split(' ')
      .filter((word) => /\D/.test(word));
    return words.every((word) => GENERIC_WORDS.has(word) || toolWords.includes(word));
  });
}
