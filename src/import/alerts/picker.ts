import { toFieldKey } from '../../model/field-names';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { isFields, type RecordFields } from '../fields';
import type { SlotKeys } from './format';
import {
  BlankCellTest,
  compareSlotRanks,
  createCandidate,
  isHint,
  isLastResort,
  isMention,
  SINGLE_SLOTS,
  SLOTS,
  type PickedCells,
  type SlotCandidate,
  type SlotRank,
} from './slots';

const MAX_PATHS = 20_000;
const MAX_DEPTH = 10;
/** Added to the rank of an address that every machine has, so that any other goes first. */
const LAST_RESORT = 2 ** 15;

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
  private readonly blanks: BlankCellTest;
  private readonly wanted: (SlotRank & { key: string })[];
  private readonly root: PathNode = { text: '', uses: [], hasWantedChildren: true, children: new Map() };
  private pathCount = 0;

  constructor(keys: SlotKeys, isMixedLog = false) {
    this.blanks = new BlankCellTest(isMixedLog);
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

  private choose(cells: Cells, candidates: readonly SlotCandidate[]): void {
    const { cellBySlot, rankBySlot } = this;
    cellBySlot.fill(NONE);
    if (this.hints.length) this.hints = [];
    if (this.mentions.length) this.mentions = [];
    for (const candidate of candidates) {
      const { slot, cell } = candidate;
      if (this.blanks.isBlank(cells, cell, slot)) continue;
      if (isMention(candidate)) this.mentions.push(candidate);
      else if (isHint(candidate)) this.hints.push(candidate);
      else {
        const rank = candidate.rank + (isLastResort(cells, cell, slot) ? LAST_RESORT : 0);
        if (cellBySlot[slot] !== NONE && rank >= rankBySlot[slot]) continue;
        cellBySlot[slot] = cell;
        rankBySlot[slot] = rank;
      }
    }
    // In the order of the keys, since the first account may become the alert's target.
    if (this.mentions.length > 1) this.mentions.sort(compareSlotRanks);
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
    } else if (!isFields(value) || depth > MAX_DEPTH) return;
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
