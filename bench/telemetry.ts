// Synthetic telemetry for the benchmark.
import { join } from 'node:path';
import { randomLcg, randomNormal, range } from 'd3';
import { written } from './inputs';

export const corpusFile = (name: string): string => join(process.env.GREYCHAIN_CORPUS ?? '', 'data/telemetry', name);

const [MEASURES, ATTACKS] = [55, 18];

/** Of X-IIoTID's shape: 60 columns and 19 classes, half normal and some very rare. Each attack shifts a few measures. */
function* flowLines(rows: number): Generator<string> {
  const random = randomLcg(1);
  const noise = randomNormal.source(random)();
  const shifts = range(ATTACKS + 1).map((label) => range(MEASURES).map(() => (label && random() < 0.12 ? 2.5 : 0)));
  let piece = `time,src_ip,dst_ip,protocol,${range(MEASURES)
    .map((i) => `measure${i}`)
    .join()},label\n`;
  for (let row = 0; row < rows; row++) {
    const label = random() < 0.5 ? 0 : 1 + Math.floor(ATTACKS * random() ** 3);
    const measures = shifts[label].map((shift, i) => Math.exp(noise() + shift).toFixed(i % 3 ? 2 : 0));
    const [from, to, protocol] = [200, 40, 3].map((count) => Math.floor(count * random()));
    piece += `${1_780_000_000 + row / 4},10.1.0.${from},10.2.0.${to},${['tcp', 'udp', 'icmp'][protocol]},${measures.join()},${label ? `attack ${label}` : 'normal'}\n`;
    if (piece.length < 2 ** 20) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

export const flowFile = (rows: number): Promise<string> => written(`flows-${rows}.csv`, flowLines(rows));
