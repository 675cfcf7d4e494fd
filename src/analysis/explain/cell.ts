import { toMatrixLevel, LOW } from '../../model/matrix';
import { formatList, quoteText } from '../../model/format';
import type { Analysis } from '../analyse';
import { findThreatFit, type ThreatFit } from '../matrix/exposure';
import type { Reason } from './reason';

/** Why a cell of the matrix has its level. */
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

export function describeFit(analysis: Analysis, cell: number): string {
  const { threat, column, device } = locateCell(analysis, cell);
  const classification = analysis.classifications[threat];
  const { cves, ports = [], platform } = classification;
  const { facts } = column;
  const sentences: Record<ThreatFit, () => string> = {
    vulnerable: () =>
      `The inventory lists ${formatList(cves.filter((cve) => facts.cves?.includes(cve)))} on ${device}.`,
    controller: () => `It is aimed at controllers, and ${device} is one${facts.type ? ` (${facts.type})` : ''}.`,
    listens: () => `${device} has port ${ports.find((port) => facts.ports?.includes(port))} open.`,
    platform: () => `It needs ${platform}, and ${device} runs ${facts.os}.`,
    neutral: () => `Nothing known about ${device} speaks for it or against it.`,
    outside: () => 'It is aimed at industrial devices, which are inside the site.',
    nearController: () => `It is aimed at controllers. ${device} (${facts.type}) is none, but may stand in for one.`,
    closed: () => `It goes through port ${ports[0]}, which the inventory does not list as open on ${device}.`,
    unlikelyPlatform: () => `It is typical of ${platform}, but ${device} runs ${facts.os}.`,
    noHost: () => `It is typical of ${platform}, but ${device} is a controller.`,
    wrongPlatform: () => `It works only against ${platform}, and ${device} runs ${facts.os}.`,
    noController: () => `It works only against a controller, and the inventory has ${device} as: ${facts.type}.`,
  };
  return sentences[findThreatFit(classification, column)]();
}

export function describeDistance(analysis: Analysis, cell: number): string {
  const { distances, measured, columns } = analysis.matrix;
  const distance = distances[cell].toFixed(2);
  const row = measured.get(locateCell(analysis, cell).threat);
  if (!row) {
    const likeness = toMatrixLevel(distances[cell]) === LOW ? 'It resembles' : 'It stands out from';
    return `${likeness} the usual alerts there: a distance of ${distance} out of 1.`;
  }
  const { type, means: usual } = row.normals[cell % columns.length];
  const gaps = row.features.map((name, k) => ({ name, gap: Math.abs(row.means[k] - usual[k]) }));
  const [first, second] = gaps.sort((a, b) => b.gap - a.gap).map(({ name }) => quoteText(name));
  const most = second ? `${first} and ${second}` : first;
  return `Its telemetry is ${distance} out of 1 from the normal records of ${type ? `the type ${quoteText(type)}` : 'all devices'}, most of all in ${most}.`;
}
