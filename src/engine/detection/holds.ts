// Tells twins which controllers a chain holds.
import { enters } from '../../analysis/link/step';
import type { FindHold } from '../../detectors/method';
import { findMethod } from '../../detectors/methods';
import { isTwinThreat } from '../../detectors/twin/applied';
import { RAISED } from '../../model/chain';
import { deviceKey } from '../../model/telemetry';
import { DAY } from '../../model/time';
import type { Picture } from '../picture';
import type { Pair } from './pairs';
import { editDetector } from './twin-edits';

/** From a raised chain's step into a device, or on it, until a day after. A twin's own alerts prove nothing to it. */
function findHolds(picture: Picture, site = ''): FindHold {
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
  return (device) => {
    const ids = device ? matcher.devicesOf({ site, ids: [deviceKey(device)] }) : [];
    const own = steps.filter(({ target }) => ids.includes(target));
    return (time) => own.some(({ start, end }) => time >= start && time <= end + DAY);
  };
}

/** The same pair, with the journal's edits and what the chains hold. The pair itself is shared, and never changes. */
export function informPair(picture: Picture, pair: Pair): Pair {
  const method = findMethod(pair.applied.detector);
  if (!method.usesChains) return pair;
  const detector = editDetector(picture, pair.detector);
  return {
    ...pair,
    applied: method.apply(detector, pair.applied.inputs, findHolds(picture, pair.source.options.site)),
  };
}
