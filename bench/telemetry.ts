// Synthetic telemetry for the benchmark.
import { join } from 'node:path';
import { randomLcg, randomNormal, range, sum } from 'd3';
import { writeOnce } from './inputs';

export const getCorpusPath = (name: string): string => join(process.env.GREYCHAIN_CORPUS ?? '', 'data/telemetry', name);

const MEASURES = 55;
const ATTACKS = 18;

/** Of X-IIoTID's shape: 60 columns and 19 classes, half normal and some very rare. Each attack shifts a few measures. */
function* generateFlowLines(rows: number): Generator<string> {
  const random = randomLcg(1);
  const noise = randomNormal.source(random)();
  const shifts = range(ATTACKS + 1).map((label) => range(MEASURES).map(() => (label && random() < 0.12 ? 2.5 : 0)));
  let chunk = `time,src_ip,dst_ip,protocol,${range(MEASURES)
    .map((i) => `measure${i}`)
    .join()},label\n`;
  for (let row = 0; row < rows; row++) {
    const label = random() < 0.5 ? 0 : 1 + Math.floor(ATTACKS * random() ** 3);
    const measures = shifts[label].map((shift, i) => Math.exp(noise() + shift).toFixed(i % 3 ? 2 : 0));
    const [from, to, protocol] = [200, 40, 3].map((count) => Math.floor(count * random()));
    chunk += `${1_780_000_000 + row / 4},10.1.0.${from},10.2.0.${to},${['tcp', 'udp', 'icmp'][protocol]},${measures.join()},${label ? `attack ${label}` : 'normal'}\n`;
    if (chunk.length < 2 ** 20) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export const ensureFlowFile = (rows: number): Promise<string> =>
  writeOnce(`flows-${rows}.csv`, generateFlowLines(rows));

const TAGS = 40;

/** Tags that are noisy, bent mixtures of five slow states. */
function* generateProcessLines(samples: number, seed: number): Generator<string> {
  const design = randomLcg(1);
  const noise = randomNormal.source(randomLcg(seed))();
  const mixtures = range(TAGS).map(() => range(5).map(() => design() - 0.5));
  let states = range(5).map(() => 0);
  let chunk = `time,${range(TAGS)
    .map((tag) => `tag${tag}`)
    .join()}\n`;
  for (let sample = 0; sample < samples; sample++) {
    states = states.map((state) => 0.95 * state + 0.3 * noise());
    const values = mixtures.map(
      (weights) => 50 + 10 * Math.tanh(sum(weights, (weight, i) => weight * states[i])) + 0.1 * noise(),
    );
    chunk += `${1_780_000_000 + sample},${values.map((value) => value.toFixed(2)).join()}\n`;
    if (chunk.length < 2 ** 20) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export const ensureProcessFile = (samples: number, seed: number): Promise<string> =>
  writeOnce(`process-${samples}.csv`, generateProcessLines(samples, seed));
