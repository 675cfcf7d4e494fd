import { holdsIpAddresses, type Column } from './profile';

/** What was made of a file's columns. */
export interface Judgement<R extends string> {
  /** For each role, the keys of the fields to read, best first. */
  keys: Partial<Record<R, string[]>>;
  /** Choices that the names alone would not have settled. */
  loose: [role: R, field: string][];
  /** Fields that hold addresses and have no role. */
  spareAddresses: string[];
  /** Why the analyst must be asked. The keys are then a guess. */
  doubt?: string;
}

/** Hands out the roles among one file's columns. A column gets at most one. */
export class Judge<R extends string> {
  private readonly keys: Judgement<R>['keys'] = {};
  private readonly loose: Judgement<R>['loose'] = [];
  private readonly roles = new Map<Column, R>();
  private readonly settled: R[];
  private doubt?: string;

  /** `given` has a format's own names. A role that one of them fills here is settled. */
  constructor(
    readonly columns: Column[],
    private readonly plainKeys: Record<R, string[]>,
    private readonly given: Judgement<R>['keys'],
  ) {
    const roles = Object.keys(plainKeys) as R[];
    for (const role of roles) this.take(role, this.withKeys(given[role] ?? []));
    this.settled = roles.filter((role) => this.has(role));
  }

  get free(): Column[] {
    return this.columns.filter((column) => !this.roles.has(column));
  }

  /** The free columns that have these keys, in the order of the keys. */
  withKeys(keys: string[]): Column[] {
    return this.free.filter(({ key }) => keys.includes(key)).sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
  }

  /** The free columns that have this role's usual names. */
  plain(role: R): Column[] {
    return this.withKeys(this.plainKeys[role]);
  }

  has(role: R): boolean {
    return this.keys[role] !== undefined;
  }

  /** It was filled by the given names, and is not to be judged. */
  isSettled(role: R): boolean {
    return this.settled.includes(role);
  }

  taken(role: R): Column[] {
    return this.columns.filter((column) => this.roles.get(column) === role);
  }

  /** A loose choice is one that the analyst is told of. */
  take(role: R, columns: Column[], isLoose = false): void {
    for (const column of columns) {
      this.roles.set(column, role);
      (this.keys[role] ??= []).push(column.key);
      if (isLoose && column.filled) this.loose.push([role, column.field]);
    }
  }

  /** Gives the columns of one role another. */
  move(from: R, to: R): void {
    const columns = this.taken(from);
    this.keys[from] = undefined;
    this.take(to, columns);
  }

  /** Fills a role that is still open with its usual names, else loosely with the first column that fits. */
  takePlainOr(role: R, fits: (column: Column) => boolean): void {
    if (!this.has(role)) this.take(role, this.plain(role));
    if (!this.has(role)) this.take(role, this.free.filter(fits).slice(0, 1), true);
  }

  /** The first doubt is the one that is put to the analyst. */
  ask(doubt: string): void {
    this.doubt ??= doubt;
  }

  conclude(): Judgement<R> {
    const { given, loose, doubt } = this;
    const seen = new Set(this.columns.map(({ key }) => key));
    const keys = { ...given };
    for (const role of Object.keys(this.plainKeys) as R[]) {
      if (this.isSettled(role)) continue;
      // A later record may have a field that none of these has.
      const unseen = this.plainKeys[role].filter((key) => !seen.has(key));
      keys[role] = [...(given[role] ?? []), ...(this.keys[role] ?? []), ...unseen];
    }
    return { keys, loose, doubt, spareAddresses: this.free.filter(holdsIpAddresses).map(({ field }) => field) };
  }
}
