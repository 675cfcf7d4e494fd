import { MINUTE } from '../model/time';
import { alertsText } from '.';
import { MISSED_HOP, sampleAlerts } from './alerts';
import { sampleDevices } from './plant';

const NOISE_AT_ONCE = 200;

/** The sample's alerts in batches, a step of the campaign at a time. Last comes the missed hop's alert, days late. */
export function replayBatches(): string[] {
  const alerts = sampleAlerts(sampleDevices());
  const next = alerts.find(({ isAttack, source }) => isAttack && source === MISSED_HOP.target) ?? alerts[0];
  const late = {
    ...MISSED_HOP,
    time: next.time - 2 * MINUTE,
    signature: 'Remote service created over SMB',
    severity: 'high',
    port: 445,
    isAttack: true,
  };
  const [header, ...lines] = alertsText([...alerts, late]).split(/(?<=\n)/);
  const batches = [header];
  let [size, step] = [0, ''];
  [...alerts, late].forEach(({ isAttack, signature }, i) => {
    if (++size > NOISE_AT_ONCE || (isAttack && signature !== step)) {
      batches.push('');
      size = 0;
    }
    if (isAttack) step = signature;
    batches[batches.length - 1] += lines[i];
  });
  return batches;
}
