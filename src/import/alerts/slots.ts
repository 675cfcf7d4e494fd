// A slot is one part of an alert. The pickers find the cell of a record that fills each.
import { isLocalOnly, isPlaceholder } from '../../model/address';
import { ENTITY_TYPES } from '../../model/entity';
import { ALERT_ROLES, MULTI_FIELD_ROLES } from '../../model/source';
import type { Cells } from '../../table/cells';
import { Dictionary } from '../../table/dictionary';
import type { EntityMention } from './entities';
import { CONTROL_SLOTS, type FieldSlot } from './format';

/** The slots that take one value, then those in which every value counts. */
export const SINGLE_SLOTS: FieldSlot[] = [
  ...ALERT_ROLES.filter((role) => !MULTI_FIELD_ROLES.includes(role)),
  ...CONTROL_SLOTS,
];
export const SLOTS: FieldSlot[] = [...SINGLE_SLOTS, 'technique', 'tactic', 'class', 'cve', ...ENTITY_TYPES];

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

/** A slot that a field can fill, and the field's place among that slot's keys. */
export interface SlotRank {
  slot: number;
  rank: number;
}

/** A cell that can fill a slot. It serves as a hint or a mention if its slot is one of those. */
export interface SlotCandidate extends SlotRank, EntityMention {
  isAttack: boolean;
}

export const createCandidate = ({ slot, rank }: SlotRank, cell: number): SlotCandidate => ({
  slot,
  rank,
  cell,
  isAttack: slot <= SLOT.tactic,
  type: ENTITY_TYPES[Math.max(0, slot - SLOT.account)],
});

export const isHint = ({ slot }: SlotRank): boolean => slot >= SLOT.technique && slot < SLOT.account;
export const isMention = ({ slot }: SlotRank): boolean => slot >= SLOT.account;
export const compareSlotRanks = (a: SlotRank, b: SlotRank): number => a.slot - b.slot || a.rank - b.rank;

const ZERO = 48;
const ONE = 49;
const TWO = 50;
const SIX = 54;
const NINE = 57;

/** Whether it is an address that every machine has, which fills its slot only if nothing else does. */
export function isLastResort(cells: Cells, cell: number, slot: number): boolean {
  if (slot !== SLOT.host && slot !== SLOT.source && slot !== SLOT.target) return false;
  // Most addresses start otherwise than `127.`, `169.`, `0.`, `::` or a letter, and then need no string.
  const first = cells.bytes[cells.starts[cell]];
  const second = cells.bytes[cells.starts[cell] + 1];
  const mayBeLocal = first === ONE ? second === TWO || second === SIX : first === ZERO || first > NINE;
  return mayBeLocal && isLocalOnly(cells.text(cell));
}

export const MAX_PLACEHOLDER_LENGTH = 9;
/** 1 for each byte with which one of `isPlaceholder`'s texts starts. */
const STARTS_PLACEHOLDER = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[-?#([anu]/i.test(String.fromCharCode(byte))),
);
/** What a log that mixes alerts with other events writes where it found no threat. Elsewhere it may be a rule's name. */
const NO_THREAT = /^(?:none|null|n\/?a)$/i;

/** Tells the cells that hold no value: those that are empty, and placeholders such as `N/A`. */
export class BlankCellTest {
  private readonly signatures = new Dictionary((text) => text === '-' || (this.isMixedLog && NO_THREAT.test(text)));
  private readonly others = new Dictionary(isPlaceholder);

  constructor(private readonly isMixedLog: boolean) {}

  isBlank(cells: Cells, cell: number, slot: number): boolean {
    if (cells.isEmpty(cell)) return true;
    const start = cells.starts[cell];
    if (cells.ends[cell] - start > MAX_PLACEHOLDER_LENGTH || !STARTS_PLACEHOLDER[cells.bytes[start]]) return false;
    return (slot === SLOT.signature ? this.signatures : this.others).decode(cells, cell);
  }
}
