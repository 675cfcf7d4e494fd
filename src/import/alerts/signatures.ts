import type { Signature } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { toSignatureTemplate } from '../../model/signature-template';
import { truncate, formatNumber } from '../../model/format';
import type { Cells } from '../../table/cells';
import { Dictionary } from '../../table/dictionary';
import { getOrCreate } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { splitListCell } from '../fields';
import type { PickedCells } from './picker';

const MAX_NAME_LENGTH = 500;
const MAX_HINTS = 200_000;

/** Numbers one file's signatures, and gathers what its alerts say about each. */
export class SignatureReader {
  private readonly ids = new Map<string, number>();
  /** Each signature's one spelling or, if it has several, its template. */
  private readonly displayNames: string[] = [];
  private readonly names = new Dictionary((text) => this.intern(normaliseName(text)));
  private readonly hintItems: string[][] = [];
  private readonly hints = new Dictionary((text) => this.hintItems.push(splitListCell(truncate(text, 2000))) - 1);
  private readonly signatureHints = new TupleIndex();
  private readonly lastHint = new Int32Array(LIMITS.signatures);

  read(cells: Cells, cell: number, hints: PickedCells['hints']): number {
    const signature = this.names.decode(cells, cell);
    if (signature >= LIMITS.signatures) {
      throw new InputError(
        `it has over ${formatNumber(LIMITS.signatures)} different signatures; map the column that names the rule, not free text`,
      );
    }
    for (let i = 0; i < hints.length; i++) {
      const { cell, isAttack } = hints[i];
      if (cells.isEmpty(cell) || this.signatureHints.size >= MAX_HINTS) continue;
      const hint = this.hints.decode(cells, cell);
      if (this.lastHint[signature] !== hint + 1) this.signatureHints.add(signature, hint, isAttack ? 1 : 0);
      this.lastHint[signature] = hint + 1;
    }
    return signature;
  }

  finish(): Signature[] {
    const signatures = this.displayNames.map((name): Signature => ({ name, attack: [], classes: [] }));
    for (let id = 0; id < this.signatureHints.size; id++) {
      const signature = signatures[this.signatureHints.getElement(id, 0)];
      signature[this.signatureHints.getElement(id, 2) ? 'attack' : 'classes'].push(
        ...this.hintItems[this.signatureHints.getElement(id, 1)],
      );
    }
    return signatures;
  }

  private intern(name: string): number {
    const template = toSignatureTemplate(name);
    const id = getOrCreate(this.ids, template, () => this.displayNames.push(name) - 1);
    if (this.displayNames[id] !== name) this.displayNames[id] = template;
    return id;
  }
}

const normaliseName = (text: string): string => truncate(text.normalize().trim().replace(/\s+/g, ' '), MAX_NAME_LENGTH);
