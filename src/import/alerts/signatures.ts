import type { Signature } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { toTemplate } from '../../model/signature-template';
import { clipped, numeral } from '../../model/words';
import type { Cells } from '../../table/cells';
import { Dictionary } from '../../table/dictionary';
import { entryOf } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { itemsOf } from '../fields';
import type { Picked } from './picker';

const LONGEST_NAME = 500;
const MOST_HINTS = 200_000;

/** Numbers one file's signatures, and gathers what its alerts say about each. */
export class SignatureReader {
  private readonly ids = new Map<string, number>();
  /** Each signature's one spelling or, if it has several, its template. */
  private readonly shown: string[] = [];
  private readonly names = new Dictionary((text) => this.number(tidy(text)));
  private readonly hintItems: string[][] = [];
  private readonly hints = new Dictionary((text) => this.hintItems.push(itemsOf(clipped(text, 2000))) - 1);
  private readonly said = new TupleIndex();
  private readonly lastSaid = new Int32Array(LIMITS.signatures);

  read(cells: Cells, cell: number, hints: Picked['hints']): number {
    const signature = this.names.valueOf(cells, cell);
    if (signature >= LIMITS.signatures) {
      throw new InputError(
        `it has over ${numeral(LIMITS.signatures)} different signatures; map the column that names the rule, not free text`,
      );
    }
    for (let i = 0; i < hints.length; i++) {
      const { cell, isAttack } = hints[i];
      if (cells.isEmpty(cell) || this.said.size >= MOST_HINTS) continue;
      const hint = this.hints.valueOf(cells, cell);
      if (this.lastSaid[signature] !== hint + 1) this.said.add(signature, hint, isAttack ? 1 : 0);
      this.lastSaid[signature] = hint + 1;
    }
    return signature;
  }

  finish(): Signature[] {
    const signatures = this.shown.map((name): Signature => ({ name, attack: [], classes: [] }));
    for (let id = 0; id < this.said.size; id++) {
      const signature = signatures[this.said.part(id, 0)];
      signature[this.said.part(id, 2) ? 'attack' : 'classes'].push(...this.hintItems[this.said.part(id, 1)]);
    }
    return signatures;
  }

  private number(name: string): number {
    const template = toTemplate(name);
    const id = entryOf(this.ids, template, () => this.shown.push(name) - 1);
    if (this.shown[id] !== name) this.shown[id] = template;
    return id;
  }
}

const tidy = (text: string): string => clipped(text.normalize().trim().replace(/\s+/g, ' '), LONGEST_NAME);
