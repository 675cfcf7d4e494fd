// The figures that the product aims for. Benchmarks report theirs here, and a run ends with a table of them.

/** For each, the most that it should be, and the pattern of the benchmark that measures it. */
const AIMS = {
  '1M CSV, site-like, × DuckDB-Wasm': { most: 0.6, benchmark: 'page, 1M CSV, site-like$' },
  '1M CSV, with users and hashes, × DuckDB-Wasm': { most: 0.6, benchmark: 'page, 1M CSV, with users' },
  '1M CSV, uniform, × DuckDB-Wasm': { most: 0.8, benchmark: 'page, 1M CSV, uniform' },
  '1M JSON array, × CSV': { most: 1.5, benchmark: 'page, 1M JSON array' },
  '1M CEF, × CSV': { most: 1.5, benchmark: 'page, 1M CEF' },
  '1M fast.log, × CSV': { most: 1.5, benchmark: 'page, 1M fast' },
  '1M key=value, × CSV': { most: 1.5, benchmark: 'page, 1M key' },
  '1M JSON Lines, flat, × JSON.parse': { most: 1.2, benchmark: 'page, 1M JSON Lines, flat' },
  '10k in the page, seconds': { most: 0.3, benchmark: 'page, 10k CSV$' },
  '10k on the command line, seconds': { most: 0.5, benchmark: 'command line, 10k' },
  'a live alert on 1.5M, seconds': { most: 0.25, benchmark: 'stream, 200' },
  'a live alert on 1.5M, × on 100k': { most: 2, benchmark: 'stream, 200' },
  'making a rule at 1M, seconds': { most: 0.1, benchmark: 'workbench, 1M' },
  'undoing a rule at 1M, seconds': { most: 0.1, benchmark: 'workbench, 1M' },
  'exporting 1M as JSON, × the load': { most: 2, benchmark: 'exports, 1M' },
  'exporting 1M as CSV, × the load': { most: 2, benchmark: 'exports, 1M' },
  '10M alerts, GB at the peak of the load': { most: 1, benchmark: 'scale, 10M, site-like' },
  '10M alerts, GB at the peak once saved and indexed': { most: 1, benchmark: 'scale, 10M, site-like' },
  '100 rounds of boosting, × LightGBM': { most: 1.2, benchmark: 'learners, boosting' },
};

export type Aim = keyof typeof AIMS;

/** Selects the benchmarks that have an aim. */
export const AIMS_PATTERN = `^(?:${Object.values(AIMS)
  .map(({ benchmark }) => benchmark)
  .join('|')})`;

const measured = new Map<Aim, number>();

/** Without an aim it does nothing, so that a benchmark can also run on inputs that have none. */
export function recordAim(aim: Aim | undefined, value: number): void {
  if (aim) measured.set(aim, value);
}

/** A run of all aims also lists those that it could not measure. */
export function printAims(listsAll: boolean): void {
  const round = (value: number): number => Number(value.toFixed(2));
  const rows = (Object.keys(AIMS) as Aim[]).flatMap((aim) => {
    const { most } = AIMS[aim];
    const value = measured.get(aim);
    if (value === undefined) return listsAll ? [[aim, { measured: 'not measured', aim: most }]] : [];
    return [[aim, { measured: round(value), aim: most, 'measured ÷ aim': round(value / most) }]];
  });
  if (rows.length) console.table(Object.fromEntries(rows));
}
