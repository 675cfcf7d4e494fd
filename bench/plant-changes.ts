// Adds alerts to a labelled plant, or changes its alerts or inventory.
import { csvFormat, csvParse, extent, range, type DSVRowString } from 'd3';
import { DAY } from '../src/model/time';
import type { LabelledCase } from './cases';
import { SeededRandom } from './simulator/seeded-random';

interface LabelledAlert {
  time: number;
  cells: DSVRowString;
  truth: string[];
}

interface Plant {
  alerts: LabelledAlert[];
  devices: DSVRowString[];
}

interface ChangeInputs extends Plant {
  rng: SeededRandom;
  attackStart: number;
  /** Random times in the capture, at this rate a day. */
  pickTimes: (perDay: number) => number[];
  createAlert: (time: number, cells: DSVRowString, campaign?: string, step?: string) => LabelledAlert;
}

/** Gives the alerts to add, or what to replace. */
export type PlantChange = (inputs: ChangeInputs) => LabelledAlert[] | Partial<Plant>;

/** The case must be one of the corpus's plants. */
export function changePlant(labelled: LabelledCase, makeChange: PlantChange): LabelledCase {
  const rows = csvParse(labelled.alerts);
  const inventory = csvParse(labelled.inventory ?? '');
  const alerts = rows.map((cells, row) => ({ time: Date.parse(cells.timestamp), cells, truth: labelled.truth[row] }));
  const [start = 0, end = 0] = extent(alerts, ({ time }) => time);
  const rng = new SeededRandom(rows.length);
  let added = 0;
  const change = makeChange({
    alerts,
    devices: inventory,
    rng,
    attackStart: alerts.find(({ truth: [, campaign] }) => campaign)?.time ?? (start + end) / 2,
    pickTimes: (perDay) => range(Math.round((perDay * (end - start)) / DAY)).map(() => rng.uniform(start, end)),
    createAlert: (time, cells, campaign = '', step = campaign) => ({
      time,
      cells,
      truth: [`added-${added++}`, campaign, step],
    }),
  });
  const plant = {
    alerts,
    devices: inventory,
    ...(Array.isArray(change) ? { alerts: [...alerts, ...change] } : change),
  };
  const inOrder = plant.alerts.toSorted((a, b) => a.time - b.time);
  // A device that has lost its row goes by its address.
  const addresses = new Map(inventory.filter((row) => !plant.devices.includes(row)).map((row) => [row.name, row.ip]));
  return {
    ...labelled,
    alerts: csvFormat(
      inOrder.map(({ time, cells }) => ({ ...cells, timestamp: new Date(time).toISOString() })),
      rows.columns,
    ),
    truth: inOrder.map(({ truth }) => truth),
    inventory: csvFormat(plant.devices, inventory.columns),
    hidden: labelled.hidden.map((hop) => hop.replace(/[^,]+/g, (device) => addresses.get(device) ?? device)),
  };
}
