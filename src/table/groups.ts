/** Row numbers grouped by a small integer key. Rows keep their order, and those with a negative key are left out. */
export class RowGroups {
  private readonly starts: Uint32Array;
  private readonly rows: Uint32Array;

  constructor(keys: Int32Array | Uint32Array, groupCount: number) {
    const starts = new Uint32Array(groupCount + 2);
    for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) starts[keys[row] + 2]++;
    for (let key = 2; key < starts.length; key++) starts[key] += starts[key - 1];
    const rows = new Uint32Array(starts[groupCount + 1]);
    for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) rows[starts[keys[row] + 1]++] = row;
    this.starts = starts;
    this.rows = rows;
  }

  getRows(key: number): Uint32Array {
    return this.rows.subarray(this.starts[key], this.starts[key + 1]);
  }

  countRows(key: number): number {
    return this.starts[key + 1] - this.starts[key];
  }
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, getKey: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The map's value for a key, created on first use. */
export function getOrCreate<K, V>(map: Map<K, V>, key: K, create: () => NoInfer<V>): V {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) map.set(key, (value = create()));
  return value as V;
}

/** Computes something once for each text. Past `limit` texts it starts afresh, so its memory is bounded. */
export function memoizeByText<V>(compute: (text: string) => V, limit: number): (text: string) => V {
  const values = new Map<string, V>();
  return (text) => {
    const known = values.get(text);
    if (known !== undefined || values.has(text)) return known as V;
    if (values.size >= limit) values.clear();
    const value = compute(text);
    values.set(text, value);
    return value;
  };
}

/** Computes something once for each object that it is asked about, and forgets it with that object. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const values = new WeakMap<K, V>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as V;
  };
}
