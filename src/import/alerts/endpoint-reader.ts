import {
  getAddressScope,
  formatIpv4,
  getIpv4Scope,
  isLocalOnly,
  isPlaceholder,
  parseIdentifier,
  parseIpv4,
} from '../../model/address';
import { NO_DEVICE, type EndTable, type LabelledEnd } from '../../model/alerts';
import { getEntity, type EntityTable } from '../../model/entity';
import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { getOrCreate } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';
import { cleanText } from '../../model/clean-text';
import { splitListCell } from '../fields';
import { parsePortBytes } from '../ports';

export const INVALID_ENDPOINT = -2;
// The kinds of end. The index holds a value, the kind and, for a pair of an address and a name, the name's end.
const IPV4 = 0;
const TEXT = 1;
const PAIR = 2;
const PERSON = 3;
const NOBODY = 4;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
const LOOPBACK_OCTET = 127;
const MAX_PORT_LENGTH = ':65535'.length;

/** The ends in one range of a file. */
export interface EndpointPart {
  /** The index's three numbers for each end. */
  tuples: Int32Array;
  labelled: Map<number, LabelledEnd>;
}

/** Numbers the ends of one file's alerts as it reads them. */
export class EndpointReader {
  /** The port that stood after the last address read, or 0. */
  port = 0;
  /** Whether the last cell read listed several ends, of which one was taken. */
  wasList = false;
  /** Whether the last end read was a loopback address, which every machine has. */
  wasLoopback = false;
  private readonly index = new TupleIndex();
  private readonly labelled = new Map<number, LabelledEnd>();
  private readonly texts = new Map<string, number>();
  private readonly parsedCells = new Dictionary((text) => this.parse(cleanText(text)));

  get count(): number {
    return this.index.size;
  }

  /** The end that an address cell and a name cell give together: `NONE` if both are empty, or `INVALID_ENDPOINT`. */
  read(cells: Cells, addressCell: number, nameCell: number): number {
    const name = nameCell === NONE ? NONE : this.readCell(cells, nameCell);
    this.port = 0;
    this.wasList = this.wasLoopback = false;
    const address = addressCell === NONE ? NONE : this.readCell(cells, addressCell);
    if (address === NONE) return name;
    if (name >= 0 && (this.wasLoopback || this.isUnspecified(address))) {
      this.wasLoopback = false;
      return name;
    }
    if (name < 0 || address === INVALID_ENDPOINT || address === name) return address;
    return this.addPair(address, name);
  }

  /** The end that stands for an account or a mailbox, by its number among the file's entities. */
  addPerson(entity: number): number {
    return this.index.add(entity, PERSON);
  }

  addNoDevice(): number {
    return this.index.add(0, NOBODY);
  }

  isPublic(end: number): boolean {
    if (this.index.getElement(end, 1) === IPV4) return getIpv4Scope(this.index.getElement(end, 0)) === 'public';
    const { address } = this.getLabel(end);
    return address !== undefined && getAddressScope(address) === 'public';
  }

  toPart(): EndpointPart {
    return { tuples: this.index.copyTuples(), labelled: this.labelled };
  }

  /** Gives the number here of each of the part's ends. `entityIds` does so for its entities. */
  append({ tuples, labelled }: EndpointPart, entityIds: Int32Array): Int32Array {
    const ids = new Int32Array(tuples.length / 3);
    for (let end = 0; end < ids.length; end++) {
      const value = tuples[3 * end];
      const kind = tuples[3 * end + 1];
      if (kind === TEXT) ids[end] = this.addText(labelled.get(end) ?? {});
      else if (kind === PAIR) ids[end] = this.addPair(ids[value], ids[tuples[3 * end + 2]]);
      else if (kind === PERSON) ids[end] = this.addPerson(entityIds[value]);
      else ids[end] = this.index.add(value, kind);
    }
    return ids;
  }

  finish(entities?: EntityTable): EndTable {
    const ipv4 = new Uint32Array(this.index.size);
    for (let end = 0; end < ipv4.length; end++) {
      ipv4[end] = this.index.getElement(end, 0);
      const kind = this.index.getElement(end, 1);
      if (kind === NOBODY) this.labelled.set(end, { name: NO_DEVICE });
      else if (kind === PERSON && entities) {
        const { value } = getEntity(entities, ipv4[end]);
        this.labelled.set(end, { name: value, account: value });
      }
    }
    return { ipv4, labelled: this.labelled };
  }

  private addPair(address: number, name: number): number {
    const { size } = this.index;
    const end = this.index.add(address, PAIR, name);
    if (end === size) this.labelled.set(end, { ...this.getLabel(name), ...this.getLabel(address) });
    return end;
  }

  /** A name, or an address that is not IPv4. */
  private addText(label: LabelledEnd): number {
    const textId = getOrCreate(this.texts, label.address ?? label.name ?? '', () => this.texts.size);
    const end = this.index.add(textId, TEXT);
    this.labelled.set(end, label);
    return end;
  }

  /** `0.0.0.0`, which tools write where they know no address. */
  isUnspecified(end: number): boolean {
    return end >= 0 && this.index.getElement(end, 0) === 0 && this.index.getElement(end, 1) === IPV4;
  }

  private getLabel(end: number): LabelledEnd {
    return this.labelled.get(end) ?? { address: formatIpv4(this.index.getElement(end, 0)) };
  }

  private readCell(cells: Cells, cell: number): number {
    // IPv4 is read from the bytes: a million distinct addresses then cost no strings.
    const { bytes } = cells;
    const end = cells.ends[cell];
    let ip = 0;
    let octet = 0;
    let digits = 0;
    let dots = 0;
    let at = cells.starts[cell];
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9 && digits++ < 3) octet = octet * 10 + digit;
      else if (bytes[at] === DOT && digits > 0 && octet < 256) {
        ip = (ip << 8) | octet;
        octet = digits = 0;
        dots++;
      } else break;
    }
    if (dots === 3 && digits > 0 && octet < 256) {
      if (at === end) this.port = 0;
      else
        this.port =
          bytes[at] === COLON && end - at <= MAX_PORT_LENGTH ? parsePortBytes(bytes, at + 1, end, false) : NONE;
      this.wasLoopback = ip >>> 16 === LOOPBACK_OCTET;
      if (this.port !== NONE) return this.index.add((ip << 8) | octet, IPV4);
    }
    const known = this.parsedCells.decode(cells, cell);
    this.port = known.port;
    this.wasList = known.isList ?? false;
    this.wasLoopback = known.isLoopback ?? false;
    return known.end;
  }

  private parse(text: string): { end: number; port: number; isList?: boolean; isLoopback?: boolean } {
    // A host may list all of its addresses, and an alert several targets.
    const all = /[,;|\n]|^\[(?!.*\]:)|^[\d.]{7,15} [\d. ]{7,}$/.test(text)
      ? splitListCell(text.replace(/(?<=\d\.\d+) (?=\d+\.)/g, ','))
      : [text];
    const items = all.filter((other) => !isPlaceholder(other) && !isLocalOnly(other));
    const item = items.find(parseIpv4) ?? items.at(0) ?? all.at(0) ?? '';
    const isList = items.length > 1;
    if (isPlaceholder(item) || item === ':0') return { end: NONE, port: 0 };
    const identifier = parseIdentifier(item);
    if (!identifier) return { end: INVALID_ENDPOINT, port: 0 };
    const { kind, port = 0 } = identifier;
    const isLoopback = /^(?:127\.\d|::1$|localhost$)/i.test(identifier.text);
    const ipv4 = parseIpv4(identifier.text);
    const end = ipv4 === undefined ? this.addText({ [kind]: identifier.text }) : this.index.add(ipv4, IPV4);
    return { end, port, isList, isLoopback };
  }
}
