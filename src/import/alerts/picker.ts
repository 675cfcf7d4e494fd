import { isPlaceholder } from '../../model/address';
import { ENTITY_TYPES } from '../../model/entity';
import { keyOf } from '../../model/names';
import { ROLES } from '../../model/source';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { isFields, type Fields } from '../fields';
import type { Keys } from './columns';
import type { Mention } from './entities';

/** Roles by number, for the code that runs once a record. */
export const ROLE = Object.fromEntries(ROLES.map((role, index) => [role, index])) as Record<
  (typeof ROLES)[number],
  number
>;

/** Where in a record's cells each part of the alert is. */
export interface Picked {
  /** For each role before `technique`: its cell, or `NONE`. */
  readonly cellOf: Int32Array;
  /** Everything said about a signature counts, so these roles may have several cells. */
  readonly hints: readonly { cell: number; isAttack: boolean }[];
  readonly mentions: readonly Mention[];
}

const DASH = 45;
const MOST_PATHS = 20_000;
const UNRANKED = 2 ** 15;
const LONGEST_PLACEHOLDER = 9;

const hintFor = (role: number, cell: number) => ({ cell, isAttack: role <= ROLE.tactic });
const mentionFor = (role: number, cell: number): Mention => ({ cell, type: ENTITY_TYPES[role - ROLE.account] });

/** Finds the cell that plays each role in rows that all have the same fields. */
export class RowPicker implements Picked {
  readonly cellOf = new Int32Array(ROLE.technique).fill(NONE);
  readonly hints: Picked['hints'];
  readonly mentions: Mention[];
  private readonly candidates: { role: number; cells: number[] }[];

  constructor(fields: string[], keys: Keys) {
    const fieldKeys = fields.map(keyOf);
    const all = ROLES.map((role) => ({
      role: ROLE[role],
      cells: keys[role].flatMap((key) => fieldKeys.flatMap((other, cell) => (other === key ? [cell] : []))),
    }));
    this.candidates = all.slice(0, ROLE.technique).filter(({ cells }) => cells.length);
    this.hints = all
      .slice(ROLE.technique, ROLE.account)
      .flatMap(({ role, cells }) => cells.map((cell) => hintFor(role, cell)));
    this.mentions = all.slice(ROLE.account).flatMap(({ role, cells }) => cells.map((cell) => mentionFor(role, cell)));
  }

  wants(cell: number): boolean {
    return (
      this.candidates.some(({ cells }) => cells.includes(cell)) ||
      [...this.hints, ...this.mentions].some((hint) => hint.cell === cell)
    );
  }

  pick(cells: Cells): void {
    const { bytes, starts, ends, count } = cells;
    for (let i = 0; i < this.candidates.length; i++) {
      const { role, cells: options } = this.candidates[i];
      let found = NONE;
      for (let j = 0; j < options.length && found === NONE; j++) {
        const cell = options[j];
        const length = cell < count ? ends[cell] - starts[cell] : 0;
        // Zeek and Kibana write a dash for an empty cell. Other placeholders matter only if there is a next choice.
        if (length === 0 || (length === 1 && bytes[starts[cell]] === DASH)) continue;
        const mayBeBlank = j + 1 < options.length && length <= LONGEST_PLACEHOLDER && bytes[starts[cell]] > 57;
        if (!mayBeBlank || !isBlankFor(role, cells.text(cell))) found = cell;
      }
      this.cellOf[role] = found;
    }
  }
}

const isBlankFor = (role: number, text: string): boolean =>
  role === ROLE.signature ? text === '-' : isPlaceholder(text);

/** What one path in a record can give. Paths are looked up once, then found again through their parent. */
interface Path {
  text: string;
  role: number;
  rank: number;
  /** Some wanted key lies below it. */
  leadsOn: boolean;
  children: Map<string, Path>;
}

/** Finds the value for each role in a record of any shape, in one walk that skips whatever is not wanted. */
export class RecordPicker implements Picked {
  readonly cells = new Cells();
  readonly cellOf = new Int32Array(ROLE.technique);
  readonly hints = [...ROLES.keys()].slice(ROLE.technique, ROLE.account).map((role) => hintFor(role, role));
  readonly mentions = [...ROLES.keys()].slice(ROLE.account).map((role) => mentionFor(role, role));
  private readonly values = ROLES.map(() => '');
  private readonly ranks = new Int32Array(ROLES.length);
  private readonly wanted: [key: string, role: number, rank: number][];
  private readonly root: Path = { text: '', role: NONE, rank: 0, leadsOn: true, children: new Map() };
  private pathCount = 0;

  constructor(keys: Keys) {
    this.wanted = ROLES.flatMap((role) =>
      keys[role].map((key, rank): [string, number, number] => [key, ROLE[role], rank]),
    );
  }

  pick(record: Fields): void {
    const { values, ranks, cellOf } = this;
    for (let role = 0; role < values.length; role++) {
      values[role] = '';
      ranks[role] = UNRANKED;
    }
    this.walk(record, this.root, 0);
    this.cells.fill(values);
    for (let role = 0; role < cellOf.length; role++) cellOf[role] = values[role] ? role : NONE;
  }

  private walk(value: unknown, path: Path, depth: number): void {
    if (typeof value === 'string') this.offer(value.trim(), path);
    else if (typeof value === 'number') this.offer(String(value), path);
    else if (!isFields(value) || depth > 10) return;
    else if (Array.isArray(value)) for (const item of value) this.walk(item, path, depth + 1);
    else if (path.leadsOn) {
      for (const key in value) {
        const child = path.children.get(key) ?? this.extend(path, key);
        if (child.role !== NONE || child.leadsOn) this.walk(value[key], child, depth + 1);
      }
    }
  }

  private offer(text: string, { role, rank }: Path): void {
    if (role === NONE || !text || (text.length <= LONGEST_PLACEHOLDER && isBlankFor(role, text))) return;
    if (role >= ROLE.technique) this.values[role] = this.values[role] ? `${this.values[role]}\n${text}` : text;
    else if (rank < this.ranks[role]) {
      this.values[role] = text;
      this.ranks[role] = rank;
    }
  }

  private extend(parent: Path, name: string): Path {
    const text = parent.text ? `${parent.text}.${name}` : name;
    const key = keyOf(text);
    const [, role = NONE, rank = 0] = this.wanted.find(([wanted]) => wanted === key) ?? [];
    const leadsOn = this.wanted.some(([wanted]) => wanted !== key && wanted.startsWith(key));
    const path = { text, role, rank, leadsOn, children: new Map<string, Path>() };
    if (this.pathCount++ < MOST_PATHS) parent.children.set(name, path);
    return path;
  }
}
