import type { Analysis } from '../../analysis/analyse';
import { TACTICS } from '../../catalog/tactics';
import { formatEnds } from '../../model/chain';
import { formatUtcTime, type Period } from '../../model/time';
import { formatCount, formatList, formatNumber, quoteText } from '../../model/format';
import { shortenNames } from '../../model/short-names';
import { NONE } from '../../table/columns';
import { distinct } from '../../table/sets';
import type { UrgencyTier } from './grouping';
import type { LoneGroup } from './lone-group';

const TIER_REASONS: Record<UrgencyTier, string> = {
  urgent: 'All are urgent: critical, a command or a change to a controller, or known to be hostile.',
  grave: 'All are grave: hostile in kind, of high severity, or more likely an attack than not.',
  besideChain:
    'Each of their signatures was closed as harmless on two or more earlier days at this site. But these come from devices that a raised chain has reached, so any of them may be the attacker’s. Judge that chain first.',
  mild: 'None is of high severity, hostile in kind, a command to a controller, or more likely an attack than not.',
  dismissed:
    'Each of their signatures was closed as a false positive or as authorised on two or more earlier days at this site, and never confirmed. None comes from a device of a raised chain or a compromised host or account, can change a controller, is named malware or an indicator’s match, or is more likely an attack than not.',
};

export const listGroupThreats = ({ bursts }: Analysis, { members }: LoneGroup): number[] =>
  distinct(members.map((burst) => bursts.threat[burst]));

const countAlerts = ({ bursts }: Analysis, { members }: LoneGroup): number =>
  members.reduce((sum, burst) => sum + bursts.alerts[burst], 0);

export function formatLoneGroupTitle(analysis: Analysis, group: LoneGroup): string {
  const threats = listGroupThreats(analysis, group);
  const firstName = analysis.threats[threats[0]].name;
  if (threats.length === 1) return firstName;
  // They are of any kind, so the one most likely to be an attack is named.
  if (group.groupKey.tier === 'besideChain')
    return `${firstName}, and ${threats.length - 1} more from a raised chain’s devices`;
  if (group.groupKey.tier === 'dismissed')
    return `${firstName}, and ${threats.length - 1} more often closed as harmless`;
  const { name, kind, tactic } = analysis.classifications[threats[0]];
  const isOneKind = threats.every((threat) => analysis.classifications[threat].kind === kind);
  const broadName = tactic ? TACTICS[tactic].name : 'Unusual events';
  return `${isOneKind ? name : broadName} (${threats.length} signatures)`;
}

export function formatGroupEnds({ bursts, directory }: Analysis, { members }: LoneGroup): string {
  function nameEnd(column: Int32Array): string | null {
    const devices = distinct(members.map((burst) => column[burst])).filter((device) => device !== NONE);
    if (devices.length > 1) return formatCount(devices.length, 'device');
    return devices.length ? directory.name(devices[0]) : null;
  }
  const source = nameEnd(bursts.source);
  const target = nameEnd(bursts.target) ?? '';
  const shorten = shortenNames([source ?? '', target]);
  return formatEnds({ source: source && shorten(source), target: shorten(target) });
}

export const formatGroupSize = ({ members, total }: LoneGroup): string =>
  `${members.length < total ? `${members.length} of ` : ''}${formatCount(total, 'burst')}`;

export const getGroupPeriod = ({ bursts }: Analysis, { members }: LoneGroup): Period => ({
  start: Math.min(...members.map((burst) => bursts.start[burst])),
  end: Math.max(...members.map((burst) => bursts.end[burst])),
});

export function describeLoneGroup(analysis: Analysis, group: LoneGroup): string {
  const { threats } = analysis;
  const { members, total } = group;
  const { start, end } = getGroupPeriod(analysis, group);
  const names = listGroupThreats(analysis, group).map((threat) => quoteText(threats[threat].name));
  const size = `${formatCount(countAlerts(analysis, group), 'alert')} in ${formatCount(members.length, 'burst')}`;
  return [
    `${size}, from ${formatUtcTime(start)} to ${formatUtcTime(end)}, that are in no chain.`,
    names.length > 1 && `They are ${formatList(names)}.`,
    members.length < total &&
      `Another ${formatNumber(total - members.length)} like them take this row’s place once it is judged.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const explainGrouping = ({ groupKey: { granularity, tier }, period }: LoneGroup): string[] => [
  `They have the same ${granularity}${period ? ', and lie in the chosen time range' : ''}.`,
  TIER_REASONS[tier],
  'A verdict on the row applies to the steps that are listed, and to no others. With Shift, it applies to the selected step alone.',
];
