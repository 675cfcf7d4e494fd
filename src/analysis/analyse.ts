import type { Signature } from '../model/alerts';
import { RAISED } from '../model/chain';
import type { Checkpoint } from '../model/task';
import { signatureFor } from '../model/telemetry';
import { BurstIndex } from './burst-index';
import { weigh, type Scene } from './evidence';
import { threatKey, type Folded } from './fold';
import { standingsOf } from './grey';
import { Habits } from './habit';
import type { Knowledge, Tools } from './input';
import { linkEntries } from './link/entries';
import { linkFollowers } from './link/followers';
import { linkOutsiders } from './link/outsiders';
import { chooseSeeds, linkSeeds } from './link/seeds';
import { Web } from './link/web';
import { buildMatrix } from './matrix';
import { rankChains, type Chain } from './rank';
import { recoverHops } from './recover/hops';
import { recoverStages } from './recover/stages';
import { KEPT } from './weights';

export interface Analysis extends Scene {
  /** Those of the alerts, then any that only a supplied matrix or a detector names. */
  threats: Signature[];
  /** The analyst's rules, with what each matches. */
  rules: Knowledge['rules'];
  /** Best first. */
  chains: Chain[];
  /** How many bursts were unusual enough to start a chain. */
  seeds: number;
  /** For each burst: whether it is greyed, and why. */
  standings: Uint8Array;
}

/** Stages 2 to 6. They read bursts, and of the alerts only which bursts a late file holds. */
export async function analyse(
  folded: Folded,
  knowledge: Knowledge,
  { grade, meaningOf }: Tools,
  checkpoint: Checkpoint,
): Promise<Analysis> {
  const { bursts, directory, threats: seen } = folded;
  const known = new Set(seen.map(({ name }) => threatKey(name)));
  const unseen = [
    ...knowledge.given.map(({ threat }) => threat),
    ...knowledge.measured.flatMap((profiles) => profiles.threats.map(({ label }) => signatureFor(label))),
  ].filter((name) => !known.has(threatKey(name)) && known.add(threatKey(name)));
  const threats = [...seen, ...unseen.map((name) => ({ name, attack: [], classes: [] }))];
  const meanings = threats.map((signature) =>
    meaningOf(signature, knowledge.corrections.get(threatKey(signature.name))),
  );
  const habits = new Habits(folded, directory, meanings);
  const [byActor, byTarget] = [habits.actorOf, bursts.target].map(
    (keys) => new BurstIndex(bursts, keys, directory.count),
  );
  const setting = { bursts, directory, meanings, habits, byActor, byTarget };

  await checkpoint({ doing: 'Computing the matrix' });
  const scene = weigh(setting, await buildMatrix(setting, threats, knowledge, grade), knowledge.rules);

  await checkpoint({ doing: 'Linking chains' });
  const web = new Web(scene, chooseSeeds(scene));
  linkSeeds(web);
  linkOutsiders(web);
  linkEntries(web);
  linkFollowers(web);
  // A follower may be the way into a device that acts.
  linkEntries(web);
  linkFollowers(web, recoverHops(web));
  const raised = new Set(
    rankChains(web).flatMap(({ score, steps }) => (score >= RAISED ? [web.fragmentOf(steps[0])] : [])),
  );
  recoverStages(
    web,
    web.stays().filter(({ steps }) => raised.has(web.fragmentOf(steps[0]))),
  );

  const chains = rankChains(web).filter(({ score }) => score >= KEPT);
  return {
    ...scene,
    threats,
    rules: knowledge.rules,
    chains,
    seeds: web.seeds.length,
    standings: standingsOf(scene, chains),
  };
}
