// A redacted export is an ordinary export of a redacted case. No text is scrubbed afterwards: the code that writes
// titles, reasons, ids and pictures is never given a real name.
import type { Folded } from '../../analysis/fold';
import { Matcher } from '../../analysis/matcher';
import type { SourceSummary } from '../../model/source';
import { entriesOf, type Action, type Entry, type Match, type Snapshot } from '../../model/triage';
import { oncePer } from '../../table/groups';
import { newDocument } from '../case';
import { Anchors } from '../judgements/anchors';
import { Verdicts } from '../judgements/verdicts';
import { Picture } from '../picture';
import { summariesOf } from '../queries/overview';
import type { Source } from '../sources';
import { redactAnalysis } from './analysis';
import { Pseudonyms } from './pseudonyms';

const WITHHELD = 'withheld';

export const findPseudonyms = oncePer(({ analysis, folded }: Picture) => new Pseudonyms(analysis, folded));

export const redactCase = oncePer((original: Picture): Picture => {
  const pseudonyms = findPseudonyms(original);
  const analysis = redactAnalysis(original.analysis, pseudonyms);
  const sources = summariesOf(original).map((summary) => redactSource(summary, pseudonyms));
  const folded: Folded = {
    directory: analysis.directory,
    threats: analysis.threats,
    entities: analysis.entities,
    bursts: original.folded.bursts,
    burstOf: original.folded.burstOf,
    remembered: [],
    files: original.folded.files.map(({ name, firstAlert, table: { count, columns, period, runs } }) => ({
      name: pseudonyms.name('source', name),
      site: '',
      firstAlert,
      repeats: 0,
      table: { count, columns, period, runs, signatures: [], ends: { ipv4: new Uint32Array(), labelled: new Map() } },
    })),
  };
  const anchors = new RedactedAnchors(folded, original.anchors);
  const entries = original.entries.flatMap(({ id, at, action }): Entry[] => {
    const kept = redactAction(action, original, anchors, pseudonyms);
    return kept ? [{ id, at, by: '', note: '', summary: '', action: kept }] : [];
  });
  const matcher = new Matcher(folded, (match) => anchors.alertsOf(match));
  const conflicts = original.verdicts.conflicts.map(({ alerts }) => ({ id: '', entries: [], alerts }));
  const asStage = <T>(value: T) => ({ inputs: [], value });
  const document = { ...newDocument(), name: WITHHELD, settings: original.document.settings, journal: entries };
  return new Picture(document, sources, {
    folded: asStage({ folded, anchors, matcher }),
    verdicts: asStage(new Verdicts(folded, anchors, entriesOf(entries, 'verdict'), conflicts)),
    indicators: asStage([]),
    analysed: asStage(analysis),
    revised: asStage(analysis),
    lessons: asStage({ analysis, covered: original.lessons.covered, compromises: [], compromised: [], dismissals: [] }),
    supports: asStage(new Map()),
    entries,
  });
});

/** A file's checksum goes too: it would let a recipient confirm a guess at what the file holds. */
function redactSource(original: SourceSummary, pseudonyms: Pseudonyms): Source {
  const { holds, format, imported, skipped, rejectedCount, period } = original;
  const name = pseudonyms.name('source', original.name);
  const rejected = original.rejected.map(({ line }) => ({ line, reason: WITHHELD }));
  return {
    key: name,
    file: { name, blob: new Blob(), modified: 0 },
    summary: { name, holds, format, imported, skipped, rejectedCount, rejected, period, assumed: [] },
    options: {},
    preview: { header: '', fields: [], rows: [], columns: {} },
    sha256: () => Promise.resolve(WITHHELD),
  };
}

/** Knows the alerts of each redacted match, which has no names or fingerprints to find them by. */
class RedactedAnchors extends Anchors {
  readonly #original: Anchors;
  readonly #matches = new WeakMap<Match, Match>();

  constructor(folded: Folded, original: Anchors) {
    super(folded, [], new Map());
    this.#original = original;
  }

  redact(match: Match): Match {
    const redacted = { start: match.start, end: match.end, target: match.target && { site: '', ids: [WITHHELD] } };
    this.#matches.set(redacted, match);
    return redacted;
  }

  override alertsOf(match: Match): Uint32Array {
    return this.#original.alertsOf(this.#matches.get(match) ?? match);
  }

  override weightOf(alert: number, match?: Match): number {
    return this.#original.weightOf(alert, match && this.#matches.get(match));
  }
}

const redactSnapshot = ({ score, steps }: Snapshot): Snapshot => ({
  title: 'A chain as it was judged',
  score,
  steps: steps.map(({ start, end, state, alerts }) => ({
    threat: '',
    source: null,
    target: '',
    start,
    end,
    state,
    alerts,
  })),
  edges: [],
});

/** Verdicts, measures taken and the times of a notice are kept. What else an analyst did has had its effect. */
function redactAction(
  action: Action,
  { matcher }: Picture,
  anchors: RedactedAnchors,
  pseudonyms: Pseudonyms,
): Action | undefined {
  const steps = 'steps' in action ? action.steps.map((match) => anchors.redact(match)) : [];
  switch (action.type) {
    case 'verdict':
      return { type: 'verdict', verdict: action.verdict, steps, chains: action.chains.map(redactSnapshot) };
    case 'notice': {
      const { aware, warned, notified } = action.answers;
      return { type: 'notice', steps, answers: { aware, warned, notified } };
    }
    case 'contain': {
      const { measure, until, device, entity } = action;
      const ids = device && matcher.devicesOf(device).map((found) => pseudonyms.nameDevice(found));
      return {
        type: 'contain',
        measure,
        until,
        device: ids && { site: '', ids },
        entity: entity && { type: entity.type, value: pseudonyms.nameEntity(entity) },
      };
    }
    default:
      return undefined;
  }
}
