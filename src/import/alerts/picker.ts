import { isLocalOnly, isPlaceholder } from '../../model/address';
import { ENTITY_TYPES } from '../../model/entity';
import { keyOf } from '../../model/names';
import { GATHERED_ROLES, ROLES } from '../../model/source';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { isFields, type Fields } from '../fields';
import { isDigit } from '../split/bytes';
import type { Mention } from './entities';
import { CUES, type Slot, type SlotKeys } from './format';

/** The slots that take one value, then those in which every value counts. */
const SINGLE_SLOTS: Slot[] = [...ROLES.filter((role) => !GATHERED_ROLES.includes(role)), ...CUES];
const SLOTS: Slot[] = [...SINGLE_SLOTS, 'technique', 'tactic', 'class', 'cve', ...ENTITY_TYPES];

/** Slots by number, for the code that runs once a record. The copy is an object whose fields V8 finds without hashing. */
export const SLOT = { ...Object.fromEntries(SLOTS.map((slot, index) => [slot, index])) } as Record<Slot, number>;

/** Where in a record's cells each part of the alert is. */
export interface Picked {
  /** For each slot that takes one value: its cell, or `NONE`; and which of the slot's keys that cell has. */
  readonly cellOf: Int32Array;
  readonly rankOf: Int32Array;
  /** Everything said about a signature counts, so these roles may have several cells. */
  readonly hints: readonly { cell: number; isAttack: boolean }[];
  readonly mentions: readonly Mention[];
}

const [DASH, NINE] = [45, 57];
const MOST_PATHS = 20_000;
/** Added to the rank of an address that every machine has, so that any other goes first. */
const LAST_RESORT = 2 ** 15;
const LONGEST_PLACEHOLDER = 9;

const hintFor = (slot: number, cell: number) => ({ cell, isAttack: slot <= SLOT.tactic });
const mentionFor = (slot: number, cell: number) => ({ cell, type: ENTITY_TYPES[slot - SLOT.account] });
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
function isVoid({ bytes, starts, ends, count }: Cells, cell: number): boolean {
  const length = cell < count ? ends[cell] - starts[cell] : 0;
  return length <= 1 && (length === 0 || bytes[starts[cell]] === DASH);
}

/** Finds the cell that fills each slot in rows that all have the same fields. */
export class RowPicker implements Picked {
  readonly cellOf = new Int32Array(SINGLE_SLOTS.length).fill(NONE);
  readonly rankOf = new Int32Array(SINGLE_SLOTS.length);
  readonly hints: Picked['hints'];
  readonly mentions: Mention[];
  private readonly candidates: { slot: number; cells: number[]; ranks: number[]; isChoice: boolean }[];
  private readonly choices: RowPicker['candidates'];
  /** Each slot that has one cell and so no choice, then that cell. */
  private readonly sole: Int32Array;

  constructor(
    fields: string[],
    keys: SlotKeys,
    private readonly isMixed = false,
  ) {
    const fieldKeys = fields.map(keyOf);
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
    for (const { slot, ranks } of sole) this.rankOf[slot] = ranks[0];
    this.hints = all
      .slice(SLOT.technique, SLOT.account)
      .flatMap(({ slot, cells }) => cells.map((cell) => hintFor(slot, cell)));
    this.mentions = all.slice(SLOT.account).flatMap(({ slot, cells }) => cells.map((cell) => mentionFor(slot, cell)));
  }

  wants(cell: number): boolean {
    const gathered = [...this.hints, ...this.mentions];
    return this.candidates.some(({ cells }) => cells.includes(cell)) || gathered.some((other) => other.cell === cell);
  }

  pick(cells: Cells): void {
    const { bytes, starts, ends } = cells;
    const { cellOf, sole } = this;
    for (let i = 0; i < sole.length; i += 2) cellOf[sole[i]] = isVoid(cells, sole[i + 1]) ? NONE : sole[i + 1];
    for (let i = 0; i < this.choices.length; i++) {
      const { slot, cells: options, ranks } = this.choices[i];
      let found = NONE;
      for (let j = 0; j < options.length; j++) {
        const cell = options[j];
        if (isVoid(cells, cell)) continue;
        const mayBeBlank = ends[cell] - starts[cell] <= LONGEST_PLACEHOLDER && bytes[starts[cell]] > NINE;
        if (mayBeBlank && isBlankFor(slot, cells.text(cell), this.isMixed)) continue;
        if (takesAddress(slot) && mayBeLocalOnly(bytes, starts[cell]) && isLocalOnly(cells.text(cell))) {
          if (found === NONE) found = j;
          continue;
        }
        found = j;
        break;
      }
      cellOf[slot] = found === NONE ? NONE : options[found];
      this.rankOf[slot] = found === NONE ? 0 : ranks[found];
    }
  }
}

interface Use {
  slot: number;
  rank: number;
}

/** A cell that can fill a slot. It serves as a hint or a mention if its slot is one of those. */
export interface Offer extends Use, Mention {
  isAttack: boolean;
}

const offerFor = ({ slot, rank }: Use, cell: number): Offer => ({
  slot,
  rank,
  cell,
  isAttack: slot <= SLOT.tactic,
  type: ENTITY_TYPES[Math.max(0, slot - SLOT.account)],
});

/** What one path in a record can give. Paths are looked up once, then found again through their parent. */
interface Path {
  text: string;
  uses: Use[];
  /** Some wanted key lies below it. */
  leadsOn: boolean;
  children: Map<string, Path>;
}

/** Finds the value for each slot in a record of any shape, in one walk that skips whatever is not wanted. */
export class RecordPicker implements Picked {
  readonly cells = new Cells();
  readonly cellOf = new Int32Array(SINGLE_SLOTS.length);
  readonly rankOf = new Int32Array(SINGLE_SLOTS.length);
  hints: Offer[] = [];
  mentions: Offer[] = [];
  private values: string[] = [];
  private offers: Offer[] = [];
  private readonly blankSignatures = new Dictionary((text) => isBlankFor(SLOT.signature, text, this.isMixed));
  private readonly placeholders = new Dictionary(isPlaceholder);
  private readonly wanted: (Use & { key: string })[];
  private readonly root: Path = { text: '', uses: [], leadsOn: true, children: new Map() };
  private pathCount = 0;

  constructor(
    keys: SlotKeys,
    private readonly isMixed = false,
  ) {
    this.wanted = SLOTS.flatMap((name, slot) =>
      [...new Set(keys[name])].map((key) => ({ key, slot, rank: keys[name]?.indexOf(key) ?? 0 })),
    );
  }

  pick(record: Fields): void {
    this.collect(record);
    this.choose(this.cells.fill(this.values), this.offers);
  }

  /** What records of one shape offer, from one that has the number of its cell in place of each value. */
  listOffers(numbered: Fields): Offer[] {
    this.collect(numbered);
    return this.offers.map((offer) => offerFor(offer, Number(this.values[offer.cell])));
  }

  choose(cells: Cells, offers: readonly Offer[]): void {
    const { cellOf, rankOf } = this;
    const { bytes, starts } = cells;
    cellOf.fill(NONE);
    if (this.hints.length) this.hints = [];
    if (this.mentions.length) this.mentions = [];
    for (let i = 0; i < offers.length; i++) {
      const offer = offers[i];
      const { slot, cell } = offer;
      if (this.isBlank(cells, cell, slot)) continue;
      if (slot >= SLOT.account) this.mentions.push(offer);
      else if (slot >= SLOT.technique) this.hints.push(offer);
      else {
        const isLocal = takesAddress(slot) && mayBeLocalOnly(bytes, starts[cell]) && isLocalOnly(cells.text(cell));
        const rank = isLocal ? offer.rank + LAST_RESORT : offer.rank;
        if (cellOf[slot] !== NONE && rank >= rankOf[slot]) continue;
        cellOf[slot] = cell;
        rankOf[slot] = rank;
      }
    }
    // In the order of the keys, as in a row, since the first account may become the alert's target.
    if (this.mentions.length > 1) this.mentions.sort((a, b) => a.slot - b.slot || a.rank - b.rank);
  }

  private isBlank(cells: Cells, cell: number, slot: number): boolean {
    const length = cells.ends[cell] - cells.starts[cell];
    if (length === 0) return true;
    if (length > LONGEST_PLACEHOLDER || isDigit(cells.bytes[cells.starts[cell]])) return false;
    return (slot === SLOT.signature ? this.blankSignatures : this.placeholders).valueOf(cells, cell);
  }

  private collect(record: Fields): void {
    this.values = [];
    this.offers = [];
    this.walk(record, this.root, 0);
  }

  private walk(value: unknown, path: Path, depth: number): void {
    if (typeof value === 'string' || typeof value === 'number') {
      if (!path.uses.length) return;
      const cell = this.values.push(typeof value === 'string' ? value.trim() : String(value)) - 1;
      for (const use of path.uses) this.offers.push(offerFor(use, cell));
    } else if (!isFields(value) || depth > 10) return;
    else if (Array.isArray(value)) for (const item of value) this.walk(item, path, depth + 1);
    else if (path.leadsOn) {
      for (const key in value) {
        const child = path.children.get(key) ?? this.extend(path, key);
        if (child.uses.length || child.leadsOn) this.walk(value[key], child, depth + 1);
      }
    }
  }

  private extend(parent: Path, name: string): Path {
    const text = parent.text ? `${parent.text}.${name}` : name;
    const key = keyOf(text);
    const uses = this.wanted.filter((use) => use.key === key);
    const leadsOn = this.wanted.some((use) => use.key !== key && use.key.startsWith(key));
    const path = { text, uses, leadsOn, children: new Map<string, Path>() };
    if (this.pathCount++ < MOST_PATHS) parent.children.set(name, path);
    return path;
  }
}
