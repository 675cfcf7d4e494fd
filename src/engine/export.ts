import { explainGreying } from '../analysis/explain/node';
import { formatReasons } from '../analysis/explain/sentences';
import { warnOfConflicts, warnOfHistory } from '../analysis/explain/warnings';
import { isGreyed } from '../analysis/grey';
import type { Step } from '../analysis/link/step';
import { stepOrder } from '../analysis/link/step';
import type { Chain } from '../analysis/rank';
import { EXPORTERS } from '../export';
import type { Dossier, Evidence, Exporter, FiledNode } from '../export/exporter';
import type { Audit } from '../model/case';
import { RAISED } from '../model/chain';
import { InputError } from '../model/errors';
import { LEVELS } from '../model/matrix';
import { quoted } from '../model/words';
import { compareText } from '../table/order';
import { distinct } from '../table/sets';
import { buildAudit, scopeOf, type Scope } from './audit';
import type { Picture } from './picture';
import { inPieces } from './pieces';
import { summariesOf } from './queries/overview';
import { explain, explainedNodeOf, nodeOf, storyOf } from './views';

/** Chains further down the list are exported without their devices at risk. */
const FULLY_TOLD = 50;

export const EXPORT_FORMATS = EXPORTERS.map(({ write: _, ...format }) => format);

/** An export as pieces of about a megabyte. `stories` chooses chains or lone alerts by id. */
export async function exportCase(
  picture: Picture,
  format: string,
  stories: readonly string[] = [],
): Promise<Iterable<string>> {
  const exporter = EXPORTERS.find(({ id }) => id === format);
  if (!exporter)
    throw new InputError(`${quoted(format)} is not a format; use ${EXPORTERS.map(({ id }) => id).join(', ')}`);
  const chains = chosenChains(picture, exporter, stories);
  const scope = chains && (stories.length || exporter.takes === 'top') ? scopeOf(picture, chains) : undefined;
  return inPieces(exporter.write(dossierOf(picture, chains, await buildAudit(picture, scope), scope)));
}

/** Nothing means the whole case. */
function chosenChains(
  picture: Picture,
  { takes, single, label }: Exporter,
  ids: readonly string[],
): Chain[] | undefined {
  const chosen = distinct(ids.map((id) => picture.storyCalled(id) ?? unknown(id)));
  if (single && chosen.length > 1) throw new InputError(`${label} holds one chain; choose one`);
  if (chosen.length) return chosen.sort((a, b) => b.score - a.score);
  const { chains } = picture.analysis;
  if (takes === 'everything') return undefined;
  if (takes === 'top' && !chains.length) throw new InputError(`there is no chain to export as ${label}`);
  return chains.filter(({ score }, rank) => rank === 0 || (takes === 'raised' && score >= RAISED));
}

function unknown(id: string): never {
  throw new InputError(`there is no chain ${quoted(id)}`);
}

function dossierOf(picture: Picture, chosen: Chain[] | undefined, audit: Audit, scope?: Scope): Dossier {
  const { analysis } = picture;
  const chains = chosen ?? analysis.chains;
  const storyIds = new Map(chains.map((chain) => [chain, picture.storyIdOf(chain)]));
  const filed = (step: Step): FiledNode => {
    const chain = picture.chainOf(step);
    const node =
      !chain && !step.recovery && isGreyed(analysis.greyReasons[step.burst])
        ? Object.assign(nodeOf(picture, step), explain(analysis, step, explainGreying(analysis, step.burst)))
        : explainedNodeOf(picture, step);
    // Assigned, not spread: this runs for every burst.
    return Object.assign(node, {
      chain: chain && storyIds.get(chain),
      evidence: step.recovery ? [] : evidenceOf(picture, step.burst),
    });
  };
  return {
    audit,
    sources: summariesOf(picture),
    isWhole: !chosen,
    warnings: formatReasons(analysis, [...warnOfHistory(analysis), ...(chosen ? [] : warnOfConflicts(analysis))]),
    *stories() {
      for (const [rank, chain] of chains.entries()) yield storyOf(picture, chain, rank >= FULLY_TOLD);
    },
    *nodes() {
      if (!chosen) for (const step of burstsInOrder(picture)) yield filed(step);
      for (const { steps } of chains) for (const step of steps) if (chosen || step.recovery) yield filed(step);
    },
    matrix: matrixOf(picture, scope),
  };
}

function matrixOf({ analysis: { threats, matrix } }: Picture, scope?: Scope): Dossier['matrix'] {
  const rows = [...threats.keys()]
    .filter((threat) => scope?.threats.has(threats[threat].name) ?? true)
    .sort((a, b) => compareText(threats[a].name, threats[b].name));
  const columns = [...matrix.columns.keys()].filter(
    (column) => scope?.devices.has(matrix.columns[column].name) ?? true,
  );
  const cellsOf = (values: Float32Array | Uint8Array, row: number): number[] =>
    columns.map((column) => values[rows[row] * matrix.columns.length + column]);
  return {
    threats: rows.map((threat) => threats[threat].name),
    devices: columns.map((column) => matrix.columns[column].name),
    grades: (row) => cellsOf(matrix.grades, row).map((grade) => Math.round(grade * 1e4) / 1e4),
    levels: (row) => cellsOf(matrix.levels, row).map((level) => LEVELS[level]),
  };
}

/** Bursts that start together are put in an order that does not depend on the order of the rows. */
function* burstsInOrder(picture: Picture): Generator<Step> {
  const { bursts, directory } = picture.analysis;
  const order = stepOrder(directory);
  for (let next = 0; next < bursts.count;) {
    const together = [picture.stepAt(next++)];
    while (bursts.start[next] === together[0].start) together.push(picture.stepAt(next++));
    yield* together.sort(order);
  }
}

function evidenceOf(picture: Picture, burst: number): Evidence[] {
  const evidence: Evidence[] = [];
  for (const alert of picture.alertsOf(burst)) {
    const { file, row } = picture.locate(alert);
    if (evidence.at(-1)?.source !== file.name) evidence.push({ source: file.name, records: [] });
    evidence[evidence.length - 1].records.push(file.table.columns.record[row]);
  }
  return evidence;
}
