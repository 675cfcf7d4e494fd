// Tactic names and ids are from MITRE ATT&CK® v19, © The MITRE Corporation. Enterprise and ICS share one list here.
import { normaliseWords } from '../model/format';

/** In the order in which an attack tends to use them. */
export const TACTICS = {
  reconnaissance: { name: 'Reconnaissance', ids: ['TA0043'] },
  'resource-development': { name: 'Resource Development', ids: ['TA0042'] },
  'initial-access': { name: 'Initial Access', ids: ['TA0001', 'TA0108'] },
  execution: { name: 'Execution', ids: ['TA0002', 'TA0104'] },
  persistence: { name: 'Persistence', ids: ['TA0003', 'TA0110'] },
  'privilege-escalation': { name: 'Privilege Escalation', ids: ['TA0004', 'TA0111'] },
  stealth: { name: 'Stealth', ids: ['TA0005', 'TA0103'] },
  'defense-impairment': { name: 'Defense Impairment', ids: ['TA0112'] },
  'credential-access': { name: 'Credential Access', ids: ['TA0006'] },
  discovery: { name: 'Discovery', ids: ['TA0007', 'TA0102'] },
  'lateral-movement': { name: 'Lateral Movement', ids: ['TA0008', 'TA0109'] },
  collection: { name: 'Collection', ids: ['TA0009', 'TA0100'] },
  'command-and-control': { name: 'Command and Control', ids: ['TA0011', 'TA0101'] },
  exfiltration: { name: 'Exfiltration', ids: ['TA0010'] },
  'inhibit-response-function': { name: 'Inhibit Response Function', ids: ['TA0107'] },
  'impair-process-control': { name: 'Impair Process Control', ids: ['TA0106'] },
  impact: { name: 'Impact', ids: ['TA0040', 'TA0105'] },
} satisfies Record<string, { name: string; ids: string[] }>;

export type Tactic = keyof typeof TACTICS;

export const TACTIC_ORDER = Object.keys(TACTICS) as Tactic[];

const TACTIC_BY_WORDS = new Map<string, Tactic>([
  ...TACTIC_ORDER.flatMap((tactic) =>
    [TACTICS[tactic].name, ...TACTICS[tactic].ids].map((text): [string, Tactic] => [normaliseWords(text), tactic]),
  ),
  // Older releases, ICS and Sentinel
  ['defense evasion', 'stealth'],
  ['evasion', 'stealth'],
  ['pre attack', 'reconnaissance'],
]);

/** Reads an id, a name in any spelling, or a Sigma tag such as `attack.lateral_movement`. */
export const parseTactic = (text: string): Tactic | undefined =>
  TACTIC_BY_WORDS.get(normaliseWords(text).replace(/^attack /, ''));
