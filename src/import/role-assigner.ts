import { holdsIpAddresses, type ColumnProfile } from './column-profile';

/** The roles that inference gave a file's columns. */
export interface RoleAssignment<R extends string> {
  /** For each role, the keys of the fields to read, best first. */
  keys: Partial<Record<R, string[]>>;
  /** Choices that the names alone would not have settled. */
  guessed: [role: R, field: string][];
  /** Fields that hold addresses and have no role. */
  spareAddresses: string[];
  /** Why the analyst must be asked. The keys are then a guess. */
  doubt?: string;
}

/** Hands out the roles among one file's columns. A column gets at most one. */
export class RoleAssigner<R extends string> {
  private readonly keys: RoleAssignment<R>['keys'] = {};
  private readonly guessed: RoleAssignment<R>['guessed'] = [];
  private readonly roles = new Map<ColumnProfile, R>();
  private readonly settled: R[];
  private doubt?: string;

  /** `given` has a format's own names. A role that one of them fills here is settled. */
  constructor(
    readonly columns: ColumnProfile[],
    private readonly standardKeys: Record<R, string[]>,
    private readonly given: RoleAssignment<R>['keys'],
  ) {
    const roles = Object.keys(standardKeys) as R[];
    for (const role of roles) this.assign(role, this.findByKeys(given[role] ?? []));
    this.settled = roles.filter((role) => this.has(role));
  }

  get unassigned(): ColumnProfile[] {
    return this.columns.filter((column) => !this.roles.has(column));
  }

  /** The free columns that have these keys, in the order of the keys. */
  findByKeys(keys: string[]): ColumnProfile[] {
    return this.unassigned
      .filter(({ key }) => keys.includes(key))
      .sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
  }

  /** The free columns that have this role's usual names. */
  findStandard(role: R): ColumnProfile[] {
    return this.findByKeys(this.standardKeys[role]);
  }

  has(role: R): boolean {
    return this.keys[role] !== undefined;
  }

  /** It was filled by the given names, and is not to be judged. */
  isSettled(role: R): boolean {
    return this.settled.includes(role);
  }

  getAssigned(role: R): ColumnProfile[] {
    return this.columns.filter((column) => this.roles.get(column) === role);
  }

  /** The analyst is told of every guess. */
  assign(role: R, columns: ColumnProfile[], isGuess = false): void {
    for (const column of columns) {
      this.roles.set(column, role);
      (this.keys[role] ??= []).push(column.key);
      if (isGuess && column.filled) this.guessed.push([role, column.field]);
    }
  }

  /** Gives the columns of one role another. */
  move(from: R, to: R): void {
    const columns = this.getAssigned(from);
    this.keys[from] = undefined;
    this.assign(to, columns);
  }

  /** Fills a role that is still open with its usual names, else with the first column that fits, as a guess. */
  assignStandardOr(role: R, fits: (column: ColumnProfile) => boolean): void {
    if (!this.has(role)) this.assign(role, this.findStandard(role));
    if (!this.has(role)) this.assign(role, this.unassigned.filter(fits).slice(0, 1), true);
  }

  /** The first doubt is the one that is put to the analyst. */
  ask(doubt: string): void {
    this.doubt ??= doubt;
  }

  finish(): RoleAssignment<R> {
    const { given, guessed, doubt } = this;
    const seen = new Set(this.columns.map(({ key }) => key));
    const keys = { ...given };
    for (const role of Object.keys(this.standardKeys) as R[]) {
      if (this.isSettled(role)) continue;
      // A later record may have a field that none of these has.
      const unseen = this.standardKeys[role].filter((key) => !seen.has(key));
      keys[role] = [...(given[role] ?? []), ...(this.keys[role] ?? []), ...unseen];
    }
    return { keys, guessed, doubt, spareAddresses: this.unassigned.filter(holdsIpAddresses).map(({ field }) => field) };
  }
}
