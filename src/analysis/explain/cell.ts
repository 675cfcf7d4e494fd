import type { Classification } from '../../catalog/classification';
import type { DeviceFacts } from '../../model/inventory';
import { toMatrixLevel, LOW } from '../../model/matrix';
import { formatList, quoteText } from '../../model/format';
import type { Analysis } from '../analyse';
import { findThreatFit, type ThreatFit } from '../matrix/exposure';
import type { Reason } from './reason';

/** A cell's level, then the main reason for it, then its distance if it was computed. */
export function explainCell({ matrix }: Analysis, cell: number): Reason[] {
  const level: Reason = { code: 'level', cell };
  if (matrix.given.has(cell)) return [level, { code: 'suppliedCell' }];
  const [device] = matrix.columns[cell % matrix.columns.length].devices;
  const conflict = matrix.conflicts.get(device);
  return [level, conflict ? { code: 'conflict', device, conflict } : { code: 'fit', cell }, { code: 'distance', cell }];
}

export function locateCell({ matrix: { columns } }: Analysis, cell: number) {
  const column = columns[cell % columns.length];
  return {
    threat: Math.floor(cell / columns.length),
    column,
    device: column.outside ? 'outside addresses' : column.name,
  };
}

const FIT_SENTENCES: Record<ThreatFit, (device: string, facts: DeviceFacts, threat: Classification) => string> = {
  vulnerable: (device, facts, { cves }) =>
    `The inventory lists ${formatList(cves.filter((cve) => facts.cves?.includes(cve)))} on ${device}.`,
  controller: (device, { type }) => `It is aimed at controllers, and ${device} is one${type ? ` (${type})` : ''}.`,
  listens: (device, facts, { ports }) =>
    `${device} has port ${ports?.find((port) => facts.ports?.includes(port))} open.`,
  platform: (device, { os }, { platform }) => `It needs ${platform}, and ${device} runs ${os}.`,
  neutral: (device) => `Nothing known about ${device} speaks for it or against it.`,
  outside: () => 'It is aimed at industrial devices, which are inside the site.',
  nearController: (device, { type }) =>
    `It is aimed at controllers. ${device} (${type}) is none, but may stand in for one.`,
  closed: (device, _, { ports }) =>
    `It goes through port ${ports?.[0]}, which the inventory does not list as open on ${device}.`,
  unlikelyPlatform: (device, { os }, { platform }) => `It is typical of ${platform}, but ${device} runs ${os}.`,
  noHost: (device, _, { platform }) => `It is typical of ${platform}, but ${device} is a controller.`,
  wrongPlatform: (device, { os }, { platform }) => `It works only against ${platform}, and ${device} runs ${os}.`,
  noController: (device, { type }) =>
    `It works only against a controller, and the inventory has ${device} as: ${type}.`,
};

export function describeFit(analysis: Analysis, cell: number): string {
  const { threat, column, device } = locateCell(analysis, cell);
  const classification = analysis.classifications[threat];
  return FIT_SENTENCES[findThreatFit(classification, column)](device, column.facts, classification);
}

export function describeDistance(analysis: Analysis, cell: number): string {
  const { distances, measured, columns } = analysis.matrix;
  if (Number.isNaN(distances[cell])) return 'It has just come in, and counts as Medium until it is graded.';
  const distance = distances[cell].toFixed(2);
  const row = measured.get(locateCell(analysis, cell).threat);
  if (!row) {
    const likeness = toMatrixLevel(distances[cell]) === LOW ? 'It resembles' : 'It stands out from';
    return `${likeness} the usual alerts there and on devices of that type: a distance of ${distance} out of 1.`;
  }
  const { type, means: usual } = row.normals[cell % columns.length];
  const gaps = row.features.map((name, k) => ({ name, gap: Math.abs(row.means[k] - usual[k]) }));
  const widest = gaps.sort((a, b) => b.gap - a.gap).slice(0, 2);
  const peers = type ? `the type ${quoteText(type)}` : 'all devices';
  return `Its telemetry is ${distance} out of 1 from the normal records of ${peers}, most of all in ${formatList(widest.map(({ name }) => quoteText(name)))}.`;
}
