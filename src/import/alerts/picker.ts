import { isLocalOnly, isPlaceholder } from '../../model/address';
import { ENTITY_TYPES } from '../../model/entity';
import { toFieldKey } from '../../model/field-names';
import { MULTI_FIELD_ROLES, ALERT_ROLES } from '../../model/source';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { isFields, type RecordFields } from '../fields';
import { isDigit } from '../split/bytes';
import type { EntityMention } from './entities';
import { CONTROL_SLOTS, type FieldSlot, type SlotKeys } from './format';

/** The slots that take one value, then those in which every value counts. */
const SINGLE_SLOTS: FieldSlot[] = [
  ...ALERT_ROLES.filter((role) => !MULTI_FIELD_ROLES.includes(role)),
  ...CONTROL_SLOTS,
];
const SLOTS: FieldSlot[] = [...SINGLE_SLOTS, 'technique', 'tactic', 'class', 'cve', ...ENTITY_TYPES];

/** Slots by number, for the code that runs once a record. The copy is an object whose fields V8 finds without hashing. */
export const SLOT = { ...Object.fromEntries(SLOTS.map((slot, index) => [slot, index])) } as Record<FieldSlot, number>;

/** Where in a record's cells each part of the alert is. */
export interface PickedCells {
  /** For each slot that takes one value: its cell, or `NONE`; and which of the slot's keys that cell has. */
  readonly cellBySlot: Int32Array;
  readonly rankBySlot: Int32Array;
  /** Everything said about a signature counts, so these roles may have several cells. */
  readonly hints: readonly { cell: number; isAttack: boolean }[];
  readonly mentions: readonly EntityMention[];
}

const DASH = 45;
const NINE = 57;
const MAX_PATHS = 20_000;
/** Added to the rank of an address that every machine has, so that any other goes first. */
const LAST_RESORT = 2 ** 15;
const MAX_PLACEHOLDER_LENGTH = 9;

const createHint = (slot: number, cell: number) => ({ cell, isAttack: slot <= SLOT.tactic });
const createMention = (slot: number, cell: number) => ({ cell, type: ENTITY_TYPES[slot - SLOT.account] });
const takesAddress = (slot: number): boolean => slot === SLOT.host || slot === SLOT.source || slot === SLOT.target;
/** What a log that mixes alerts with other events writes where it found no threat. Elsewhere it may be a rule's name. */
const NO_THREAT = /^(?:none|null|n\/?a)$/i;
const isBlankFor = (slot: number, text: string, isMixed: boolean): boolean =>
  slot === SLOT.signature ? text === '-' || (isMixed && NO_THREAT.test(text)) : isPlaceholder(text);

/** Whether a cell starts like one of `isLocalOnly`'s addresses. Most do not, and then need no string. */
function mayBeLocalOnly(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === 49 ? bytes[at + 1] === 50 || bytes[at + 1] === 54 : bytes[at] === 48 || bytes[at] > NINE;
}

/** Zeek and Kibana write a dash for an empty cell. Other placeholders matter only if there is another choice. */
function isEmptyOrDash({ bytes, starts, ends, count }: Cells, cell: number): boolean {
  const length = cell < count ? ends[cell] - starts[cell] : 0;
  return length <= 1 && (length === 0 || bytes[starts[cell]] === DASH);
}

/** Finds the cell that fills each slot in rows that all have the same fields. */
export class RowPicker implements PickedCells {
  readonly cellBySlot = new Int32Array(SINGLE_SLOTS.length).fill(NONE);
  readonly rankBySlot = new Int32Array(SINGLE_SLOTS.length);
  readonly hints: PickedCells['hints'];
  readonly mentions: EntityMention[];
  private readonly candidates: { slot: number; cells: number[]; ranks: number[]; isChoice: boolean }[];
  private readonly choices: RowPicker['candidates'];
  /** Each slot that has one cell and so no choice, then that cell. */
  private readonly sole: Int32Array;

  constructor(
    fields: string[],
    keys: SlotKeys,
    private readonly isMixed = false,
  ) {
    const fieldKeys = fields.map(toFieldKey);
    const all = SLOTS.map((name, slot) => {
      const ranks = fieldKeys.map((key) => keys[name]?.indexOf(key) ?? NONE);
      const cells = [...ranks.keys()].filter((cell) => ranks[cell] !== NONE).sort((a, b) => ranks[a] - ranks[b]);
      const isChoice = cells.length > 1 || (isMixed && name === 'signature');
      return { slot, cells, ranks: cells.map((cell) => ranks[cell]), isChoice };
    });
    this.candidates = all.slice(0, SLOT.technique).filter(({ cells }) => cells.length);
    this.choices = this.candidates.filter(({ isChoice }) => isChoice);
    const sole = this.candidates.filter(({ isChoice }) => !isChoice);
    this.sole = Int32Array.from(sole.flatMap(({ slot, cells }) => [slot, cells[0]]));
    for (const { slot, ranks } of sole) this.rankBySlot[slot] = ranks[0];
    this.hints = all
      .slice(SLOT.technique, SLOT.account)
      .flatMap(({ slot, cells }) => cells.map((cell) => createHint(slot, cell)));
    this.mentions = all
      .slice(SLOT.account)
      .flatMap(({ slot, cells }) => cells.map((cell) => createMention(slot, cell)));
  }

  wants(cell: number): boolean {
    const gathered = [...this.hints, ...this.mentions];
    return this.candidates.some(({ cells }) => cells.includes(cell)) || gathered.some((other) => other.cell === cell);
  }

  pick(cells: Cells): void {
    const { bytes, starts, ends } = cells;
    const { cellBySlot, sole } = this;
    for (let i = 0; i < sole.length; i += 2)
      cellBySlot[sole[i]] = isEmptyOrDash(cells, sole[i + 1]) ? NONE : sole[i + 1];
    for (let i = 0; i < this.choices.length; i++) {
      const { slot, cells: options, ranks } = this.choices[i];
      let found = NONE;
      for (let j = 0; j < options.length; j++) {
        const cell = options[j];
        if (isEmptyOrDash(cells, cell)) continue;
        const mayBeBlank = ends[cell] - starts[cell] <= MAX_PLACEHOLDER_LENGTH && bytes[starts[cell]] > NINE;
        if (mayBeBlank && isBlankFor(slot, cells.text(cell), this.isMixed)) continue;
        if (takesAddress(slot) && mayBeLocalOnly(bytes, starts[cell]) && isLocalOnly(cells.text(cell))) {
          if (found === NONE) found = j;
          continue;
        }
        found = j;
        break;
      }
      cellBySlot[slot] = found === NONE ? NONE : options[found];
      this.rankBySlot[slot] = found === NONE ? 0 : ranks[found];
    }
  }
}

interface SlotRank {
  slot: number;
  rank: number;
}

/** A cell that can fill a slot. It serves as a hint or a mention if its slot is one of those. */
export interface SlotCandidate extends SlotRank, EntityMention {
  isAttack: boolean;
}

const createCandidate = ({ slot, rank }: SlotRank, cell: number): SlotCandidate => ({
  slot,
  rank,
  cell,
  isAttack: slot <= SLOT.tactic,
  type: ENTITY_TYPES[Math.max(0, slot - SLOT.account)],
});

/** What one path in a record can give. Paths are looked up once, then found again through their parent. */
interface PathNode {
  text: string;
  uses: SlotRank[];
  /** Some wanted key lies below it. */
  hasWantedChildren: boolean;
  children: Map<string, PathNode>;
}

/** Finds the value for each slot in a record of any shape, in one walk that skips whatever is not wanted. */
export class RecordPicker implements PickedCells {
  readonly cells = new Cells();
  readonly cellBySlot = new Int32Array(SINGLE_SLOTS.length);
  readonly rankBySlot = new Int32Array(SINGLE_SLOTS.length);
  hints: SlotCandidate[] = [];
  mentions: SlotCandidate[] = [];
  private values: string[] = [];
  private candidates: SlotCandidate[] = [];
  private readonly blankSignatures = new Dictionary((text) => isBlankFor(SLOT.signature, text, this.isMixed));
  private readonly placeholders = new Dictionary(isPlaceholder);
  private readonly wanted: (SlotRank & { key: string })[];
  private readonly root: PathNode = { text: '', uses: [], hasWantedChildren: true, children: new Map() };
  private pathCount = 0;

  constructor(
    keys: SlotKeys,
    private readonly isMixed = false,
  ) {
    this.wanted = SLOTS.flatMap((name, slot) =>
      [...new Set(keys[name])].map((key) => ({ key, slot, rank: keys[name]?.indexOf(key) ?? 0 })),
    );
  }

  pick(record: RecordFields): void {
    this.collect(record);
    this.choose(this.cells.fill(this.values), this.candidates);
  }

  /** What records of one shape offer, from one that has the number of its cell in place of each value. */
  listCandidates(numbered: RecordFields): SlotCandidate[] {
    this.collect(numbered);
    return this.candidates.map((candidate) => createCandidate(candidate, Number(this.values[candidate.cell])));
  }

  choose(cells: Cells, candidates: readonly SlotCandidate[]): void {
    const { cellBySlot, rankBySlot } = this;
    const { bytes, starts } = cells;
    cellBySlot.fill(NONE);
    if (this.hints.length) this.hints = [];
    if (this.mentions.length) this.mentions = [];
    for (let i = 0; i < candidates.length; i++) {
      const candidate = candidates[i];
      const { slot, cell } = candidate;
      if (this.isBlank(cells, cell, slot)) continue;
      if (slot >= SLOT.account) this.mentions.push(candidate);
      else if (slot >= SLOT.technique) this.hints.push(candidate);
      else {
        const isLocal = takesAddress(slot) && mayBeLocalOnly(bytes, starts[cell]) && isLocalOnly(cells.text(cell));
        const rank = isLocal ? candidate.rank + LAST_RESORT : candidate.rank;
        if (cellBySlot[slot] !== NONE && rank >= rankBySlot[slot]) continue;
        cellBySlot[slot] = cell;
        rankBySlot[slot] = rank;
      }
    }
    // In the order of the keys, as in a row, since the first account may become the alert's target.
    if (this.mentions.length > 1) this.mentions.sort((a, b) => a.slot - b.slot || a.rank - b.rank);
  }

  private isBlank(cells: Cells, cell: number, slot: number): boolean {
    const length = cells.ends[cell] - cells.starts[cell];
    if (length === 0) return true;
    if (length > MAX_PLACEHOLDER_LENGTH || isDigit(cells.bytes[cells.starts[cell]])) return false;
    return (slot === SLOT.signature ? this.blankSignatures : this.placeholders).decode(cells, cell);
  }

  private collect(record: RecordFields): void {
    this.values = [];
    this.candidates = [];
    this.walk(record, this.root, 0);
  }

  private walk(value: unknown, path: PathNode, depth: number): void {
    if (typeof value === 'string' || typeof value === 'number') {
      if (!path.uses.length) return;
      const cell = this.values.push(typeof value === 'string' ? value.trim() : String(value)) - 1;
      for (const use of path.uses) this.candidates.push(createCandidate(use, cell));
    } else if (!isFields(value) || depth > 10) return;
    else if (Array.isArray(value)) for (const item of value) this.walk(item, path, depth + 1);
    else if (path.hasWantedChildren) {
      for (const key in value) {
        const child = path.children.get(key) ?? this.extend(path, key);
        if (child.uses.length || child.hasWantedChildren) this.walk(value[key], child, depth + 1);
      }
    }
  }

  private extend(parent: PathNode, name: string): PathNode {
    const text = parent.text ? `${parent.text}.${name}` : name;
    const key = toFieldKey(text);
    const uses = this.wanted.filter((use) => use.key === key);
    const hasWantedChildren = this.wanted.some((use) => use.key !== key && use.key.startsWith(key));
    const path = { text, uses, hasWantedChildren, children: new Map<string, PathNode>() };
    if (this.pathCount++ < MAX_PATHS) parent.children.set(name, path);
    return path;
  }
}
