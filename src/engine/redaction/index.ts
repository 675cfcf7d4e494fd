// A redacted export is an ordinary export of a redacted case. No text is scrubbed afterwards: the code that writes
// titles, reasons, ids and pictures is never given a real name.
import type { FoldedAlerts } from '../../analysis/fold';
import { BurstMatcher } from '../../analysis/burst-matcher';
import type { SourceSummary } from '../../model/source';
import {
  filterEntries,
  type JournalAction,
  type JournalEntry,
  type StepMatch,
  type ChainAtVerdict,
} from '../../model/triage';
import { createCaseDocument } from '../case';
import { AlertAnchors } from '../judgements/anchors';
import { VerdictIndex } from '../judgements/verdict-index';
import { CaseSnapshot } from '../case-snapshot';
import { listSourceSummaries } from '../queries/overview';
import { planLikeOriginal } from '../response/measures';
import type { Source } from '../sources';
import { redactAnalysis } from './analysis';
import { resolveDisclosed } from './disclosure';
import { Pseudonyms } from './pseudonyms';

const WITHHELD = 'withheld';

/** `disclosed` are the outside addresses and domains that the analyst has chosen to keep. */
export function redactCase(original: CaseSnapshot, disclosed: readonly string[] = []) {
  const pseudonyms = new Pseudonyms(original.analysis, original.folded, resolveDisclosed(original.analysis, disclosed));
  return { pseudonyms, snapshot: buildRedactedSnapshot(original, pseudonyms) };
}

function buildRedactedSnapshot(original: CaseSnapshot, pseudonyms: Pseudonyms): CaseSnapshot {
  const analysis = redactAnalysis(original.analysis, pseudonyms);
  planLikeOriginal(analysis, original.analysis);
  const sources = listSourceSummaries(original).map((summary) => redactSource(summary, pseudonyms));
  const folded: FoldedAlerts = {
    directory: analysis.directory,
    threats: analysis.threats,
    entities: analysis.entities,
    bursts: original.folded.bursts,
    burstByAlert: original.folded.burstByAlert,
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
  const entries = original.entries.flatMap(({ id, at, action, incident }): JournalEntry[] => {
    const kept = redactAction(action, original, anchors, pseudonyms);
    return kept ? [{ id, at, by: '', note: '', summary: '', action: kept, incident }] : [];
  });
  const matcher = new BurstMatcher(folded, (match) => anchors.getMatchAlerts(match));
  const conflicts = original.verdicts.conflicts.map(({ alerts }) => ({ id: '', entries: [], alerts }));
  const toStage = <T>(value: T) => ({ inputs: [], value });
  const document = { ...createCaseDocument(), name: WITHHELD, settings: original.document.settings, journal: entries };
  return new CaseSnapshot(document, sources, {
    folded: toStage({ folded, anchors, matcher }),
    verdicts: toStage(new VerdictIndex(folded, anchors, filterEntries(entries, 'verdict'), conflicts)),
    indicators: toStage([]),
    prepared: toStage({
      context: analysis,
      unlinked: original.derived.prepared.value.unlinked,
      threats: analysis.threats,
      bursts: analysis.bursts,
    }),
    analysed: toStage(analysis),
    revised: toStage(analysis),
    feedback: toStage({
      analysis,
      ungathered: [],
      confirmed: original.feedback.confirmed,
      covered: original.feedback.covered,
      compromises: [],
      compromised: [],
      dismissals: [],
    }),
    supports: toStage(new Map()),
    entries,
  });
}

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
class RedactedAnchors extends AlertAnchors {
  readonly #original: AlertAnchors;
  readonly #matches = new WeakMap<StepMatch, StepMatch>();

  constructor(folded: FoldedAlerts, original: AlertAnchors) {
    super(folded, [], new Map());
    this.#original = original;
  }

  redact(match: StepMatch): StepMatch {
    const redacted = { start: match.start, end: match.end, target: match.target && { site: '', ids: [WITHHELD] } };
    this.#matches.set(redacted, match);
    return redacted;
  }

  override getMatchAlerts(match: StepMatch): Uint32Array {
    return this.#original.getMatchAlerts(this.#matches.get(match) ?? match);
  }

  override getAlertWeight(alert: number, match?: StepMatch): number {
    return this.#original.getAlertWeight(alert, match && this.#matches.get(match));
  }
}

const redactChainAtVerdict = ({ score, steps }: ChainAtVerdict): ChainAtVerdict => ({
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

/** Verdicts, measures taken and the times of a notice are kept. Other actions have already shaped the analysis. */
function redactAction(
  action: JournalAction,
  { matcher }: CaseSnapshot,
  anchors: RedactedAnchors,
  pseudonyms: Pseudonyms,
): JournalAction | undefined {
  const steps = 'steps' in action ? action.steps.map((match) => anchors.redact(match)) : [];
  switch (action.type) {
    case 'verdict':
      return { type: 'verdict', verdict: action.verdict, steps, chains: action.chains.map(redactChainAtVerdict) };
    case 'notice': {
      const { aware, warned, notified } = action.answers;
      return { type: 'notice', steps, answers: { aware, warned, notified }, changed: action.changed };
    }
    case 'contain': {
      const { measure, until, device, entity } = action;
      const ids = device && matcher.findDevices(device).map((found) => pseudonyms.nameDevice(found));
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
