// Synthetic attacks after well-known kinds of incident, in other words than the corpus's. The fit never sees them.
import { readFileSync } from 'node:fs';
import { csvParse } from 'd3';
import { MINUTE } from '../src/model/time';
import { groupBy } from '../src/table/groups';
import type { LabelledCase } from './cases';
import { changePlant, type PlantChange } from './plant-changes';

type IncidentColumn = 'incident' | 'minute' | 'signature' | 'severity' | 'source' | 'target';

const STEPS = csvParse<IncidentColumn>(readFileSync(new URL('incidents.csv', import.meta.url), 'utf8'));

/** The ends that no inventory has. Any other is a type of device, with a number if it is not the first of them. */
const ADDRESSES: Partial<Record<string, string>> = {
  '': '',
  attacker: '198.18.1.7',
  drop: '198.18.2.8',
  pool: '198.18.3.9',
  stranger: '10.20.4.222',
};

const plantIncident =
  (steps: Record<IncidentColumn, string>[]): PlantChange =>
  ({ devices, attackStart, createAlert }) => {
    function findAddress(end: string): string {
      const [, type, number = 1] = /^(\D*?)(?: (\d))?$/.exec(end) ?? [];
      return ADDRESSES[end] ?? devices.filter((device) => device.type === type)[Number(number) - 1].ip;
    }
    return steps.map(({ incident, minute, signature, severity, source, target }, step) => {
      const cells = { signature, severity, src_ip: findAddress(source), dest_ip: findAddress(target) };
      return createAlert(attackStart + Number(minute) * MINUTE, cells, incident, `step-${step}`);
    });
  };

/** A case for each incident. The plant must have no attack of its own. */
export const plantIncidents = (quiet: LabelledCase): LabelledCase[] =>
  Array.from(
    groupBy(STEPS, ({ incident }) => incident),
    ([incident, steps]) => ({
      ...changePlant(quiet, plantIncident(steps)),
      name: `${quiet.name}-${incident}`,
      family: 'incidents',
    }),
  );
