// `npm run fortnight -- [--from SEED] [--sites N] [--analyst idle|closes|rules] [--slow]`: docs/evaluation.md has the method.
import { parseArgs } from 'node:util';
import { mean, median, range, sum } from 'd3';
import { ANALYSTS, DAYS, runFortnight, type Analyst, type DaySummary, type FortnightResult } from './fortnight';
import { runSlowAttack } from './slow-attack';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1000' },
    sites: { type: 'string', default: '20' },
    analyst: { type: 'string', default: 'closes' },
    slow: { type: 'boolean' },
  },
});
const analyst = ANALYSTS.find((name) => name === values.analyst);
if (!analyst) throw new Error(`--analyst takes one of ${ANALYSTS.join(', ')}`);

const seeds = range(Number(values.from), Number(values.from) + Number(values.sites));

const MEASURES: Record<string, (day: DaySummary) => number> = {
  items: ({ items }) => items,
  'items and nearby': ({ items, nearby }) => items + nearby,
  rows: ({ rows }) => rows,
};

function printDay(runs: FortnightResult[], label: string, pickDay: (run: FortnightResult) => DaySummary): void {
  const figures = Object.entries(MEASURES).map(([name, measure]) => {
    const average = mean(runs, (run) => measure(pickDay(run)));
    const shares = runs.map((run) => measure(pickDay(run)) / measure(run.days[0]));
    const withinFifth = shares.filter((share) => share <= 0.2).length;
    return `${average?.toFixed(1)} ${name} (median ${median(shares)?.toFixed(2)} of day 1; a fifth or less on ${withinFifth})`;
  });
  console.log(label.padEnd(20) + figures.join(', '));
}

async function printFortnights(analyst: Analyst): Promise<void> {
  const runs: FortnightResult[] = [];
  for (const seed of seeds) {
    const run = await runFortnight(seed, analyst);
    runs.push(run);
    const sizes = run.days.map(({ items }) => String(items).padStart(3)).join(' ');
    console.log(`${seed}  items ${sizes}  attack ranked ${run.attackRank || 'nowhere'}`);
  }

  console.log();
  for (const day of [1, 2, 7, DAYS - 1, DAYS]) printDay(runs, `day ${day}`, ({ days }) => days[day - 1]);
  printDay(runs, `day ${DAYS}, no attack`, ({ unattacked }) => unattacked);
  const laterDays = runs.flatMap(({ days }) => days.slice(1));
  console.log(`
attack ranked first on ${sum(runs, ({ attackRank }) => Number(attackRank === 1))} of ${runs.length} sites, with ${mean(runs, ({ attackGreyed }) => attackGreyed)?.toFixed(3)} of its alerts greyed
site recognised on ${sum(runs, ({ days }) => Number(days[1].isRecognised))} second days, and on ${sum(laterDays, ({ isRecognised }) => Number(isRecognised))} of ${laterDays.length} days in all
${sum(laterDays, ({ sensorWarnings }) => sensorWarnings.length)} warnings of sensors, all false`);
}

async function printSlowAttacks(): Promise<void> {
  const runs: Awaited<ReturnType<typeof runSlowAttack>>[] = [];
  for (const seed of seeds) runs.push(await runSlowAttack(seed));
  for (const way of ['daily', 'whole'] as const) {
    const chained = mean(runs, (run) => run[way].chained)?.toFixed(2);
    const greyed = mean(runs, (run) => run[way].greyed)?.toFixed(3);
    console.log(`${way}: ${chained} of the steps in one raised chain, ${greyed} greyed`);
  }
  const asGood = runs.filter(({ daily, whole }) => daily.chained >= whole.chained).length;
  console.log(`a day at a time is as good as the whole file on ${asGood} of ${runs.length} sites`);
}

await (values.slow ? printSlowAttacks() : printFortnights(analyst));
