import { MINUTE } from '../model/time';
import { formatSampleAlertsCsv } from '.';
import { MISSED_HOP, generateSampleAlerts } from './alerts';
import { listSampleDevices } from './plant';

const MAX_BATCH_ALERTS = 200;

/** The sample's alerts in batches, a step of the campaign at a time. Last comes the missed hop's alert, days late. */
export function generateReplayBatches(): string[] {
  const alerts = generateSampleAlerts(listSampleDevices());
  const next = alerts.find(({ isAttack, source }) => isAttack && source === MISSED_HOP.target) ?? alerts[0];
  const late = {
    ...MISSED_HOP,
    time: next.time - 2 * MINUTE,
    signature: 'Remote service created over SMB',
    severity: 'high',
    port: 445,
    isAttack: true,
  };
  const [header, ...lines] = formatSampleAlertsCsv([...alerts, late]).split(/(?<=\n)/);
  const batches = [header];
  let size = 0;
  let step = '';
  [...alerts, late].forEach(({ isAttack, signature }, i) => {
    if (++size > MAX_BATCH_ALERTS || (isAttack && signature !== step)) {
      batches.push('');
      size = 0;
    }
    if (isAttack) step = signature;
    batches[batches.length - 1] += lines[i];
  });
  return batches;
}
