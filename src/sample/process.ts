// Synthetic historian exports of the sample plant's pasteuriser, which pasteur-plc-02 controls.
import { csvFormat, randomLcg } from 'd3';
import { HOUR, formatIsoTime, MINUTE, SECOND } from '../model/time';
import { generateSampleAlerts } from './alerts';
import { simulateControlLoop, type Heater, type HeaterFaults } from './heater';
import { listSampleDevices } from './plant';

const PASTEURISER: Heater = {
  gain: 0.007,
  loss: 0.005,
  coupling: 0.003,
  sensing: 0.06,
  room: 8,
  resolution: 0.05,
  noise: 0.06,
};
const RECIPES = [72, 74, 76, 78, 80];
const SAMPLE_SECONDS = 5;
const BATCH_SECONDS = 1500;

function generateHistorianCsv(
  start: number,
  hours: number,
  seed: number,
  lastBatch: number,
  faults?: HeaterFaults,
): string {
  const random = randomLcg(seed);
  const recipes = Array.from({ length: 100 }, () => RECIPES[Math.floor(random() * RECIPES.length)]);
  const samples = simulateControlLoop(
    PASTEURISER,
    3600 * hours,
    (second) => recipes[Math.floor(Math.min(second, lastBatch) / BATCH_SECONDS)],
    seed,
    faults,
  );
  const rows = samples.flatMap(({ setpoint, power, first, second }, i) =>
    i % SAMPLE_SECONDS
      ? []
      : {
          time: formatIsoTime(start + i * SECOND),
          'pasteur-plc-02.setpoint': setpoint,
          'pasteur-plc-02.steam_valve': power.toFixed(1),
          'pasteur-plc-02.milk_temp': first.toFixed(2),
          'pasteur-plc-02.jacket_temp': second.toFixed(2),
        },
  );
  return `${csvFormat(rows)}\n`;
}

export const generateNormalProcess = (): string => generateHistorianCsv(Date.UTC(2026, 3, 21, 6), 10, 3, Infinity);

/** The downloaded program makes the milk read warmer than it is, so the controller turns the steam down. */
export function generateCampaignProcess(): string {
  const download = generateSampleAlerts(listSampleDevices()).findLast(({ isAttack }) => isAttack)?.time ?? 0;
  const start = Math.floor(download / HOUR - 3) * HOUR;
  const onset = (download + 2 * MINUTE - start) / SECOND;
  const first: HeaterFaults['first'] = (second, reading) => reading + Math.max(0, Math.min(9, (second - onset) / 40));
  return generateHistorianCsv(start, 4.5, 4, onset - 3600, { first });
}
