const MB = 2 ** 20;
const GB = 2 ** 30;

/** Past these the product refuses its input. docs/import.md states them. */
export const LIMITS = {
  fileBytes: 16 * GB,
  unpackedBytes: 4 * GB,
  /** Logs pack up to about 400 to 1. Only a zip bomb nears deflate's ceiling of 1,032. */
  packingRatio: 600,
  /** Workbooks, XML and inventories are parsed whole, not streamed. */
  wholeFileBytes: 256 * MB,
  recordBytes: 8 * MB,
  /** Of any table. It is also the most that a spreadsheet has. */
  columns: 16_384,
  jsonDepth: 100,
  archiveDepth: 3,
  archiveEntries: 5_000,
  alerts: 30_000_000,
  signatures: 50_000,
  /** In one list. */
  indicators: 5_000_000,
  telemetryColumns: 2_000,
  /** Rows times columns, in one table. */
  telemetryCells: 200_000_000,
  classes: 100,
  /** Of one twin. */
  tags: 300,
  /** Rejected rows beyond this many in one file are counted, not listed. */
  listedRejections: 100_000,
  /** A burst is linked by this many of its entities, and shows as many, and as many indicators. */
  burstEntities: 32,
  /** Past this many cells of the matrix, devices that are alike share a column. */
  matrixCells: 4_000_000,
  /** Past this many devices that the inventory lacks, they share one column. */
  unlistedColumns: 5_000,
  /** A site's memory holds its latest days, as far as they fit. Nine weeks show a monthly job twice. */
  memoryDays: 63,
  memorySeries: 60_000,
  /** With a case's own signatures, they must fit into 16 bits. */
  memoryThreats: 10_000,
  /** One for each series on each of its days. */
  memorySightings: 800_000,
  /** Days beyond five weeks are held only within this many sightings, since every load reads them all. */
  assuredMemoryDays: 35,
  longMemorySightings: 100_000,
  /** A load counts the latest days whole until it has both so many sightings and so many days. */
  recalledSightings: 25_000,
  recalledDays: 7,
  /** One for each host or account that a verdict has marked, or an entry has cleared. The latest are kept. */
  memoryCompromises: 2_000,
  memorySensors: 250,
  /** Sensors are compared over two weeks and a day. */
  sensorDays: 15,
  /** The bursts from the memory that are tried as steps of a case's chains. */
  earlierSteps: 2_000,
} as const;
