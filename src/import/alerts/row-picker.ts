import { toFieldKey } from '../../model/field-names';
import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import type { SlotKeys } from './format';
import {
  BlankCellTest,
  compareSlotRanks,
  createCandidate,
  isHint,
  isLastResort,
  isMention,
  MAX_PLACEHOLDER_LENGTH,
  SINGLE_SLOTS,
  SLOT,
  SLOTS,
  type PickedCells,
  type SlotCandidate,
} from './slots';

const DASH = 45;

/** Finds the cell that fills each slot in records that all have the same fields. */
export class RowPicker implements PickedCells {
  readonly cellBySlot = new Int32Array(SINGLE_SLOTS.length).fill(NONE);
  readonly rankBySlot = new Int32Array(SINGLE_SLOTS.length);
  /** Blank cells stay among these, since they give no hint and no entity. */
  readonly hints: SlotCandidate[];
  readonly mentions: SlotCandidate[];
  /** The candidates of each slot that has a choice, best first. */
  private readonly choices: SlotCandidate[][] = [];
  /** Each slot that has one cell and so no choice, then that cell. */
  private readonly soleCells: Int32Array;
  private readonly blanks: BlankCellTest;

  /** In a table, a placeholder is passed over only if there is another choice, so that a rejection can quote it. */
  constructor(
    private readonly candidates: SlotCandidate[],
    isMixedLog = false,
    private readonly isTable = false,
  ) {
    this.blanks = new BlankCellTest(isMixedLog);
    const sorted = candidates.toSorted(compareSlotRanks);
    this.hints = candidates.filter(isHint);
    this.mentions = sorted.filter(isMention);
    const soleCells: number[] = [];
    for (const [slot, options] of groupBy(sorted, (candidate) => candidate.slot)) {
      if (slot >= SINGLE_SLOTS.length) continue;
      if (options.length > 1 || (isMixedLog && slot === SLOT.signature)) this.choices.push(options);
      else soleCells.push(slot, options[0].cell);
      this.rankBySlot[slot] = options[0].rank;
    }
    this.soleCells = Int32Array.from(soleCells);
  }

  static forTable(fields: string[], keys: SlotKeys, isMixedLog?: boolean): RowPicker {
    const fieldKeys = fields.map(toFieldKey);
    const candidates = SLOTS.flatMap((name, slot) =>
      fieldKeys.flatMap((key, cell) => {
        const rank = keys[name]?.indexOf(key) ?? NONE;
        return rank === NONE ? [] : [createCandidate({ slot, rank }, cell)];
      }),
    );
    return new RowPicker(candidates.sort(compareSlotRanks), isMixedLog, true);
  }

  wants(cell: number): boolean {
    return this.candidates.some((candidate) => candidate.cell === cell);
  }

  pick(cells: Cells): void {
    const { cellBySlot, soleCells, choices, blanks, isTable } = this;
    const { bytes, starts, ends, count } = cells;
    for (let i = 0; i < soleCells.length; i += 2) {
      const slot = soleCells[i];
      const cell = soleCells[i + 1];
      const length = cell < count ? ends[cell] - starts[cell] : 0;
      let isBlank = length === 0;
      // Zeek and Kibana write a dash for an empty cell.
      if (isTable) isBlank ||= length === 1 && bytes[starts[cell]] === DASH;
      else if (length <= MAX_PLACEHOLDER_LENGTH) isBlank = blanks.isBlank(cells, cell, slot);
      cellBySlot[slot] = isBlank ? NONE : cell;
    }
    for (let i = 0; i < choices.length; i++) this.choose(cells, choices[i]);
  }

  private choose(cells: Cells, options: SlotCandidate[]): void {
    const { slot } = options[0];
    let chosen: SlotCandidate | undefined;
    for (let i = 0; i < options.length; i++) {
      const option = options[i];
      if (this.blanks.isBlank(cells, option.cell, slot)) continue;
      if (!isLastResort(cells, option.cell, slot)) {
        chosen = option;
        break;
      }
      chosen ??= option;
    }
    this.cellBySlot[slot] = chosen ? chosen.cell : NONE;
    this.rankBySlot[slot] = chosen ? chosen.rank : 0;
  }
}
