// Tells a twin what the case knows: the edits in its journal, and the controllers that its chains have reached.
import { entersTarget } from '../../analysis/link/step';
import type { FootholdLookup } from '../../detectors/method';
import { findDetectorMethod } from '../../detectors/methods';
import { isTwinThreat } from '../../detectors/twin/applied-twin';
import { RAISED_SCORE } from '../../model/chain';
import { toDeviceKey } from '../../model/telemetry';
import { DAY } from '../../model/time';
import type { CaseSnapshot } from '../case-snapshot';
import type { DetectorTablePair } from './pairs';
import { getEditedDetector } from './twin-edits';

/** A device is compromised from a raised chain's step into it, or on it, until a day after. A twin's own alerts do not count. */
function createFootholdLookup(snapshot: CaseSnapshot, site = ''): FootholdLookup {
  const { analysis, matcher } = snapshot;
  const steps = analysis.chains
    .flatMap(({ score, steps: all }) => (score >= RAISED_SCORE ? all : []))
    .filter(
      (step) =>
        entersTarget(step, analysis.directory) ||
        (step.actor === step.target && step.classification.effect === 'action'),
    )
    .filter(
      ({ recovery, threat, burst }) =>
        !recovery &&
        !isTwinThreat(analysis.threats[threat].name) &&
        !['false-positive', 'authorised'].includes(snapshot.getJudgement(burst)?.verdict ?? ''),
    );
  return (device) => {
    const ids = device ? matcher.findDevices({ site, ids: [toDeviceKey(device)] }) : [];
    const stepsOnDevice = steps.filter(({ target }) => ids.includes(target));
    return (time) => stepsOnDevice.some(({ start, end }) => time >= start && time <= end + DAY);
  };
}

/** The same pair, with the journal's edits and the chains' footholds. The pair itself is shared, and never changes. */
export function applyCaseContext(snapshot: CaseSnapshot, pair: DetectorTablePair): DetectorTablePair {
  const method = findDetectorMethod(pair.applied.detector);
  if (!method.usesChains) return pair;
  const detector = getEditedDetector(snapshot, pair.detector);
  return {
    ...pair,
    applied: method.apply(detector, pair.applied.inputs, createFootholdLookup(snapshot, pair.source.options.site)),
  };
}
