export const ENTITY_TYPES = ['account', 'mailbox', 'file', 'hash', 'domain', 'url'] as const;
export type EntityType = (typeof ENTITY_TYPES)[number];

/** Something that an alert names besides its ends, in its one spelling: `CORP\Ana` and `ana@corp.example` are `ana`. */
export interface Entity {
  type: EntityType;
  value: string;
}

/** What the operating system runs its own work under. Nobody can reset these, and every machine has them. */
export const isBuiltInAccount = (name: string): boolean =>
  /^(?:system|local ?system|(?:local|network) ?service|anonymous(?: logon)?|nobody|(?:dwm|umfd)-\d+|s-1-5-(?:18|19|20))$/.test(
    name,
  );

/** The entities of one file. It is all typed arrays, so a file with a new hash in every row stays small. */
export interface EntityTable {
  count: number;
  /** For each entity, its place in `ENTITY_TYPES`. */
  type: Uint8Array;
  /** For each entity, two numbers that hash its type and value. They are the same in every file. */
  key: Int32Array;
  /** The values end to end, in UTF-8, and where each one ends. */
  text: Uint8Array;
  textEnd: Uint32Array;
  /** The entities of each alert end to end, and where each alert's list ends. */
  mentions: Uint32Array;
  mentionEnd: Uint32Array;
}

const decoder = new TextDecoder();

export function getEntity({ type, text, textEnd }: EntityTable, entity: number): Entity {
  const start = entity === 0 ? 0 : textEnd[entity - 1];
  return { type: ENTITY_TYPES[type[entity]], value: decoder.decode(text.subarray(start, textEnd[entity])) };
}
