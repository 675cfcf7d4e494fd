// `npm run fortnight -- [--from SEED] [--sites N] [--no-verdicts]`: docs/evaluation.md has the method.
import { parseArgs } from 'node:util';
import { mean, median, sum } from 'd3';
import { DAYS, runFortnight, type Fortnight } from './fortnight';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1000' },
    sites: { type: 'string', default: '20' },
    'no-verdicts': { type: 'boolean', default: false },
  },
});

const runs: Fortnight[] = [];
for (let seed = Number(values.from); runs.length < Number(values.sites); seed++) {
  const run = await runFortnight(seed, !values['no-verdicts']);
  runs.push(run);
  console.log(
    `${seed}  inbox ${run.inboxes.map((size) => String(size).padStart(3)).join(' ')}  attack ranked ${run.attackRank || 'nowhere'}`,
  );
}

const ratios = runs.map(({ inboxes }) => inboxes[DAYS - 1] / inboxes[0]);
const countSites = (count: number): string => `${count} of ${runs.length} sites`;
const meanInbox = (day: number): string => (mean(runs, ({ inboxes }) => inboxes[day - 1]) ?? NaN).toFixed(1);
console.log(`
mean inbox on days 1, 7, ${DAYS - 1} and ${DAYS}  ${[1, 7, DAYS - 1, DAYS].map(meanInbox).join(', ')}
last day over first, median        ${median(ratios)?.toFixed(2)}
at most a fifth                    ${countSites(sum(ratios, (ratio) => Number(ratio <= 0.2)))}
attack ranked first                ${countSites(sum(runs, ({ attackRank }) => Number(attackRank === 1)))}
attack's alerts greyed, mean       ${mean(runs, ({ attackGreyed }) => attackGreyed)?.toFixed(3)}
warnings of sensors, all false     ${sum(runs, ({ sensorWarnings }) => sensorWarnings.length)} in ${DAYS * runs.length} days`);
