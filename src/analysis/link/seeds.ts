import { MINUTE } from '../../model/time';
import { indexesWhere, lowerBound, NONE } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { HORIZON } from '../capture';
import { NOWHERE } from '../devices/directory';
import { crowdingOf, type Scene } from '../evidence';
import { WEIGHTS } from '../weights';
import { isTelling, stepOf, type Relation, type Step } from './step';
import type { Web } from './web';

/** In a noisy case the bar rises past the first of these. Past the second, even an outbreak's steps must join. */
const [ALWAYS_SEEDS, MOST_SEEDS] = [500, 20_000];
/** How many earlier seeds of one device or threat a seed is compared with. */
const LOOK_BACK = 8;
const AT_ONCE = 2 * MINUTE;

/** The credible, unusual bursts. */
export function chooseSeeds(scene: Scene): Step[] {
  const { bursts, evidence, unusualOn, habits } = scene;
  const unusual = indexesWhere(bursts.count, (burst) => evidence[burst] >= WEIGHTS.seedFrom);
  const merits = new Float32Array(unusual.length);
  for (let i = 0; i < merits.length; i++)
    merits[i] = evidence[unusual[i]] + crowdingOf(unusualOn[habits.actorOf[unusual[i]]]);

  // A file in which nearly everything is unusual is an outbreak, not noise.
  const noise = unusual.length * (1 - unusual.length / (bursts.count || 1));
  const ranked = merits
    .filter((merit) => merit >= WEIGHTS.seedFrom)
    .sort()
    .reverse();
  const bar = Math.min(
    WEIGHTS.seedFrom + Math.log(Math.max(1, noise / ALWAYS_SEEDS)),
    ranked.at(ALWAYS_SEEDS) ?? -Infinity,
  );
  const cut = Math.max(Math.fround(WEIGHTS.seedFrom), bar, ranked.at(MOST_SEEDS) ?? -Infinity);
  // Of those that tie at the last place, the earliest are kept: a worm's start matters more than its millionth hop.
  const tied = unusual.filter((_, i) => merits[i] === cut);
  const room = MOST_SEEDS - lowerBound(ranked.length, (at) => -ranked[at], -cut);
  const until = tied.length > room ? bursts.start[tied[room]] : Infinity;
  const seeds = unusual.filter((burst, i) => merits[i] > cut || (merits[i] === cut && bursts.start[burst] < until));
  return Array.from(seeds, (burst) => stepOf(scene, burst, true));
}

/** Links each seed to earlier ones with the same actor or the same outside party, or to its like at the same moment. */
export function linkSeeds(web: Web): void {
  const { directory } = web.scene;
  const [byParty, byThreat] = [new Map<number, Step[]>(), new Map<number, Step[]>()];

  for (const seed of web.seeds) {
    const outsiders = [seed.source, seed.target].filter(
      (end) => end !== NONE && end !== seed.actor && !directory.isInside(end),
    );
    const parties = [seed.actor, ...outsiders].filter((device) => directory.places[device] !== NOWHERE);
    const options: { earlier: Step; relation: Relation; device: number; gain: number }[] = [];
    const consider = (earlier: Step, relation: Relation, device: number, weight: number): void => {
      const gap = seed.start - earlier.end;
      const gain = (web.strength(earlier) + seed.evidence) / 2 + web.closenessAfter(earlier, seed.start) + weight;
      if (gain >= WEIGHTS.linkFrom && gap <= HORIZON) options.push({ earlier, relation, device, gain });
    };

    for (const device of parties) {
      const recent = entryOf(byParty, device, () => []);
      for (const earlier of recent.slice(-LOOK_BACK).reverse()) {
        const relation = earlier.actor === device && seed.actor === device ? 'sameActor' : 'sameOutsider';
        // Plenty of devices have business with one outside address.
        if (relation === 'sameOutsider' && !isTelling(earlier) && !isTelling(seed)) continue;
        consider(earlier, relation, device, web.odds.quietness(device));
      }
      recent.push(seed);
    }
    // A host's own sensor does not say who did it, so one sweep shows as the same alert on several hosts at once.
    if (seed.source === NONE && parties.length) {
      const recent = entryOf(byThreat, seed.threat, () => []);
      for (const earlier of recent.slice(-LOOK_BACK).reverse()) {
        const sameSite = directory.site(earlier.target) === directory.site(seed.target);
        if (sameSite && seed.start - earlier.start <= AT_ONCE) consider(earlier, 'together', NONE, WEIGHTS.together);
      }
      recent.push(seed);
    }

    for (const { earlier, relation, device } of options.sort((a, b) => b.gain - a.gain)) {
      if (!web.together(earlier, seed)) web.link(earlier, seed, relation, device);
    }
  }
}
