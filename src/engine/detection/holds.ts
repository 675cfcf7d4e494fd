// Tells twins which controllers a chain holds.
import { enters } from '../../analysis/link/step';
import { AppliedTwin, isTwinThreat } from '../../detectors/twin/applied';
import type { Held } from '../../detectors/twin/episodes';
import { RAISED } from '../../model/chain';
import { deviceKey } from '../../model/telemetry';
import { DAY } from '../../model/time';
import type { Picture } from '../picture';
import type { Pair } from './pairs';

/** From a raised chain's step into a device, or on it, until a day after. A twin's own alerts prove nothing to it. */
function heldIn(picture: Picture, devices: string[], site = ''): Held {
  const { analysis, matcher } = picture;
  const steps = analysis.chains
    .flatMap(({ score, steps: all }) => (score >= RAISED ? all : []))
    .filter(
      (step) =>
        enters(step, analysis.directory) || (step.actor === step.target && step.classification.effect === 'action'),
    )
    .filter(
      ({ recovery, threat, burst }) =>
        !recovery &&
        !isTwinThreat(analysis.threats[threat].name) &&
        !['false-positive', 'authorised'].includes(picture.judgementOf(burst)?.verdict ?? ''),
    );
  const own = devices.map((device) => {
    const ids = device ? matcher.devicesOf({ site, ids: [deviceKey(device)] }) : [];
    return steps.filter(({ target }) => ids.includes(target));
  });
  return (tag, time) => own[tag].some(({ start, end }) => time >= start && time <= end + DAY);
}

/** The same pair, whose twin knows what this picture's chains hold. The pair itself is shared, and never changes. */
export function informTwin(picture: Picture, pair: Pair): Pair {
  const { applied, source } = pair;
  if (!(applied instanceof AppliedTwin)) return pair;
  const devices = applied.detector.learned.knowledge.tags.map(({ device }) => device);
  const isHeld = heldIn(picture, devices, source.options.site);
  return { ...pair, applied: new AppliedTwin(applied.detector, applied.inputs, isHeld) };
}
