// A chain that was judged stays a chain, even when more alerts lead the analysis to draw it no more.
import type { Analysis } from '../../analysis/analyse';
import type { Chain } from '../../analysis/rank';
import { chainByHand } from '../../analysis/revise';
import { entriesOf, type EntryOf, type Match, type Snapshot } from '../../model/triage';
import { oncePer } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { Picture } from '../picture';

export interface JudgedChain {
  id: string;
  entry: EntryOf<'verdict'>;
  snapshot: Snapshot;
  /** Its observed steps. */
  matches: Match[];
}

/** A verdict lists the steps of its chains first, in the order of their snapshots. */
const chainsIn = oncePer((entry: EntryOf<'verdict'>): JudgedChain[] => {
  let next = 0;
  return entry.action.chains.map((snapshot, i) => {
    const first = next;
    next += snapshot.steps.filter(({ state }) => state !== 'recovered').length;
    return { id: `j${entry.id}.${i}`, entry, snapshot, matches: entry.action.steps.slice(first, next) };
  });
});

const redrawn = oncePer((_: Analysis) => new WeakMap<JudgedChain, Chain>());
const origins = new WeakMap<Chain, JudgedChain>();

/** What a chain was when judged, if it stands only because of that. */
export const asJudged = (chain: Chain): JudgedChain | undefined => origins.get(chain);

const burstsOf = (picture: Picture, { matches }: JudgedChain): number[] =>
  distinct(matches.flatMap((match) => [...picture.matcher.burstsOf(match)]));

function redraw(picture: Picture, judged: JudgedChain): Chain {
  const known = redrawn(picture.analysis);
  const chain = known.get(judged) ?? {
    ...chainByHand(
      picture.analysis,
      burstsOf(picture, judged).map((burst) => picture.stepAt(burst)),
    ),
    score: judged.snapshot.score,
  };
  known.set(judged, chain);
  origins.set(chain, judged);
  return chain;
}

export function judgedChainCalled(picture: Picture, id: string): Chain | undefined {
  const judged = entriesOf(picture.document.journal, 'verdict')
    .flatMap(chainsIn)
    .find((other) => other.id === id);
  return judged && burstsOf(picture, judged).length ? redraw(picture, judged) : undefined;
}

/** The chains whose verdict still stands on some alert, and which no chain of today holds whole. Newest first. */
export function dissolvedChains(picture: Picture): Chain[] {
  const { anchors, verdicts } = picture;
  function isDissolved(judged: JudgedChain): boolean {
    const { entry, matches, snapshot } = judged;
    const stands = (match: Match): boolean =>
      anchors.alertsOf(match).some((alert) => verdicts.onAlert(alert)?.entry === entry);
    // A row of lone alerts has no edges, and never was a chain.
    if (!entry.action.verdict || matches.length < 2 || !snapshot.edges.length || !matches.some(stands)) return false;
    const homes = distinct(burstsOf(picture, judged).map((burst) => picture.chainWith(burst)));
    return homes.length > 1 || homes[0] === undefined;
  }
  return entriesOf(picture.entries, 'verdict')
    .flatMap(chainsIn)
    .filter(isDissolved)
    .map((judged) => redraw(picture, judged))
    .reverse();
}
