import { isPlaceholder } from '../../model/address';
import type { Signature } from '../../model/alerts';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { toSignatureTemplate } from '../../model/signature-template';
import { truncate, formatNumber } from '../../model/format';
import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { getOrCreate, memoizeByText } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { cleanText } from '../../model/clean-text';
import { splitListCell } from '../fields';
import type { PickedCells } from './slots';

const MAX_NAME_LENGTH = 500;
const MAX_HINT_LENGTH = 2000;
const MAX_HINTS = 200_000;

/** Shared by all files, since those of one sensor repeat their signatures. */
const parseSignatureCell = memoizeByText((text) => {
  const name = normaliseName(text);
  return { name, template: toSignatureTemplate(name) };
}, 5000);

/** Something that alerts say about a signature: the text of a cell with techniques or with classes. */
interface SignatureHint {
  signature: number;
  text: string;
  isAttack: boolean;
}

/** The signatures in one range of a file. */
export interface SignaturePart {
  templates: string[];
  displayNames: string[];
  hints: SignatureHint[];
}

/** Numbers one file's signatures, and gathers what its alerts say about each. */
export class SignatureReader {
  private readonly idByTemplate = new Map<string, number>();
  /** Each signature's one spelling or, if it has several, its template. */
  private readonly displayNames: string[] = [];
  private readonly names = new Dictionary((text) => {
    const { name, template } = parseSignatureCell(text);
    return this.addSignature(template, name);
  });
  private readonly hintIds = new Map<string, number>();
  private readonly hintCells = new Dictionary((text) =>
    isPlaceholder(text) ? NONE : this.addHintText(cleanText(text)),
  );
  /** Of a signature, a hint's text, and whether that is about ATT&CK. */
  private readonly signatureHints = new TupleIndex();
  /** For each signature, a code of its latest hint. Most alerts repeat it, and need no look into the index. */
  private readonly latestHints: number[] = [];

  read(cells: Cells, cell: number, hints: PickedCells['hints']): number {
    const signature = this.names.decode(cells, cell);
    for (let i = 0; i < hints.length; i++) {
      const { cell, isAttack } = hints[i];
      if (cells.isEmpty(cell) || this.signatureHints.size >= MAX_HINTS) continue;
      const hint = this.hintCells.decode(cells, cell);
      const code = 2 * hint + Number(isAttack);
      if (hint === NONE || this.latestHints[signature] === code) continue;
      this.signatureHints.add(signature, hint, Number(isAttack));
      this.latestHints[signature] = code;
    }
    return signature;
  }

  toPart(): SignaturePart {
    return { templates: [...this.idByTemplate.keys()], displayNames: this.displayNames, hints: this.listHints() };
  }

  /** Gives the number here of each of the part's signatures. */
  append({ templates, displayNames, hints }: SignaturePart): Int32Array {
    const ids = Int32Array.from(templates, (template, i) => this.addSignature(template, displayNames[i]));
    for (const { signature, text, isAttack } of hints)
      if (this.signatureHints.size < MAX_HINTS)
        this.signatureHints.add(ids[signature], this.addHintText(text), Number(isAttack));
    return ids;
  }

  finish(): Signature[] {
    const signatures = this.displayNames.map((name): Signature => ({ name, attack: [], classes: [] }));
    const itemsByText = new Map<string, string[]>();
    for (const { signature, text, isAttack } of this.listHints())
      signatures[signature][isAttack ? 'attack' : 'classes'].push(
        ...getOrCreate(itemsByText, text, () => splitListCell(text)),
      );
    return signatures;
  }

  private listHints(): SignatureHint[] {
    const { signatureHints } = this;
    const texts = [...this.hintIds.keys()];
    return Array.from({ length: signatureHints.size }, (_, id) => ({
      signature: signatureHints.getElement(id, 0),
      text: texts[signatureHints.getElement(id, 1)],
      isAttack: signatureHints.getElement(id, 2) === 1,
    }));
  }

  private addHintText(text: string): number {
    return getOrCreate(this.hintIds, truncate(text, MAX_HINT_LENGTH), () => this.hintIds.size);
  }

  private addSignature(template: string, name: string): number {
    const id = getOrCreate(this.idByTemplate, template, () => this.displayNames.push(name) - 1);
    if (id >= LIMITS.signatures) {
      throw new InputError(
        `it has over ${formatNumber(LIMITS.signatures)} different signatures; map the column that names the rule, not free text`,
      );
    }
    if (this.displayNames[id] !== name) this.displayNames[id] = template;
    this.latestHints[id] = NONE;
    return id;
  }
}

const normaliseName = (text: string): string =>
  truncate(cleanText(text).replace(/\s+/g, ' '), MAX_NAME_LENGTH) || '(no name)';
