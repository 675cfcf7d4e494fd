import { HIGH } from '../../model/matrix';
import { lowerBound, NONE } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { best } from '../../table/order';
import { NOWHERE } from '../devices/directory';
import { HORIZON } from '../capture';
import { enters, isTelling, type Ground, type Step } from '../link/step';
import type { Stay, Web } from '../link/web';
import { cellOf } from '../matrix';
import { WEIGHTS } from '../weights';
import { supportOf, unnamed, type Candidate } from './candidates';
import { Routes } from './routes';

/** How many of the latest steps anywhere are searched for the foothold that the attacker came from. */
const LOOK_BACK = 60;
/** The most that each can add: the two fragments' bulk, and the threat's fit. */
const MOST = { orphan: 2, source: 1, threat: 2 * WEIGHTS.level[HIGH] };
/** An origin that timing and bulk leave further than this from the bar is not examined. */
const WITHIN_REACH = 6;
/** A step that hit more than about three targets at once singles none of them out. */
const SINGLED_OUT = -1;

export interface Origin {
  device: number;
  /** The latest step that shows it held. */
  step: Step;
  /** The best two. */
  threats: Candidate[];
  grounds: Ground[];
  gain: number;
}

/** Counts the fragments that have about as much to them as a given one, or more. */
export class Rivals {
  private readonly bulks: Float64Array;

  constructor(bulks: Iterable<number>) {
    this.bulks = Float64Array.from(bulks).sort();
  }

  of(bulk: number): number {
    return Math.max(1, this.bulks.length - lowerBound(this.bulks.length, (at) => this.bulks[at], 0.8 * bulk));
  }
}

export class OriginSearch {
  private readonly routes: Routes;
  private readonly timeline: Step[];
  private readonly rivals: Rivals;
  private readonly movingThreats: number[];
  private readonly waysIn = new Map<number, Candidate[]>();

  constructor(private readonly web: Web) {
    const { meanings } = web.scene;
    this.routes = new Routes(web.scene);
    this.timeline = web.steps.toSorted(web.order);
    this.rivals = new Rivals(new Map(web.steps.map((step) => [web.fragmentOf(step), web.bulk(step)])).values());
    this.movingThreats = [...meanings.keys()].filter(
      (threat) => meanings[threat].effect === 'entry' && meanings[threat].tactic === 'lateral-movement',
    );
  }

  /** Where the attacker could have come from, the most plausible first. */
  originsOf(stay: Stay, needy: Step, rivals: number): Origin[] {
    const { web } = this;
    const { directory } = web.scene;
    const { start } = stay.steps[0];
    const bulkOf = (step: Step, side: 'orphan' | 'source'): number =>
      Math.min(MOST[side], WEIGHTS.hop[side] * Math.log(web.bulk(step) / WEIGHTS.claimsFrom));
    const timingOf = (step: Step): number =>
      bulkOf(needy, 'orphan') +
      bulkOf(step, 'source') +
      web.odds.coincidence(start - step.end, rivals * this.rivals.of(web.bulk(step)));

    const end = lowerBound(this.timeline.length, (at) => this.timeline[at].start, start);
    const recent = this.timeline.slice(Math.max(0, end - LOOK_BACK), end);
    const footholds = this.footholdsIn(
      recent.filter((step) => start - step.end <= HORIZON && timingOf(step) >= WEIGHTS.hopFrom - WITHIN_REACH),
    );
    return [...footholds]
      .flatMap(([device, step]) => {
        const isElsewhere = directory.isInside(device) && directory.site(device) !== directory.site(stay.device);
        if (device === stay.device || directory.places[device] === NOWHERE || isElsewhere) return [];
        const origin = this.examine(device, step, stay, needy);
        return origin ? [{ ...origin, gain: origin.gain + timingOf(step) }] : [];
      })
      .sort((a, b) => b.gain - a.gain);
  }

  /** The devices that these steps show in an attacker's hands, each with the last step that does. */
  private footholdsIn(steps: Step[]): Map<number, Step> {
    const { scene, odds } = this.web;
    const footholds = new Map<number, Step>();
    for (const step of steps) {
      const { effect, basis } = step.meaning;
      if (step.source !== NONE || effect === 'action' || effect === 'entry' || basis === 'none')
        footholds.set(step.actor, step);
      const getsIn =
        (effect === 'entry' || effect === 'none') &&
        enters(step, scene.directory) &&
        odds.singledOut(step) > SINGLED_OUT;
      // An unusual attempt that does not fit its target has probably failed. A habitual session has not.
      if (getsIn && (!step.isSeed || supportOf(scene, step.threat, step.target) !== undefined))
        footholds.set(step.target, step);
    }
    return footholds;
  }

  /** What speaks for a hop from this device, timing apart. */
  private examine(device: number, step: Step, stay: Stay, needy: Step): Origin | undefined {
    const { web } = this;
    const { directory, matrix } = web.scene;
    const firstOn = (holder: number): Step[] =>
      web
        .stepsHolding(holder)
        .slice(0, 4 * LOOK_BACK)
        .filter(({ actor }) => actor === holder);
    const acts = firstOn(device).filter((act) => web.together(act, step));
    const ownThreats = new Set(stay.steps.map(({ threat }) => threat));
    const isSibling = ({ target }: Step): boolean =>
      directory.facts(target).type === directory.facts(stay.device).type &&
      firstOn(target).some(({ threat }) => ownThreats.has(threat));
    const siblings = acts.filter((act) => enters(act, directory) && isSibling(act));

    const ties: Ground[] = [];
    const isProbe = (act: Step): boolean => act.target === stay.device && act.start <= stay.steps[0].start;
    if (acts.some((act) => isProbe(act) && web.odds.singledOut(act) > SINGLED_OUT)) ties.push('probed');
    if (siblings.length) ties.push('sibling');
    // Anyone on the internet could be claimed as the source, so an outsider needs a tie to this device.
    const threats =
      directory.isInside(device) || ties.length ? this.threatsFor(stay.device, device, needy, acts, siblings) : [];
    if (!threats.length) return undefined;
    const isVouchedAt = (end: number): boolean =>
      matrix.given.get(cellOf(matrix, threats[0].threat, end))?.level === 'High';
    if (isVouchedAt(device) && isVouchedAt(stay.device)) ties.push('vouched');

    const route = this.routes.between(device, stay.device);
    const gain =
      route.weight + ties.reduce((sum, tie) => sum + WEIGHTS.hop[tie], 0) + Math.min(MOST.threat, threats[0].weight);
    return { device, step, threats, grounds: [...route.grounds, ...ties], gain };
  }

  /** The threats that could have carried the attacker over, by the matrix and by what the source has already used. */
  private threatsFor(target: number, source: number, needy: Step, acts: Step[], siblings: Step[]): Candidate[] {
    const { scene } = this.web;
    const candidate = (threat: number, bonus: number): Candidate[] => {
      const support = supportOf(scene, threat, target);
      return support === undefined ? [] : [{ threat, meaning: scene.meanings[threat], weight: support + bonus }];
    };
    const used = acts
      .filter(
        (act) =>
          !act.recovery &&
          enters(act, scene.directory) &&
          (act.meaning.effect === 'entry' || act.meaning.basis === 'none'),
      )
      .flatMap((act) => candidate(act.threat, WEIGHTS.entry[act.meaning.effect] + (siblings.includes(act) ? 1 : 0.5)));
    // A threat of unknown meaning may be the attacker's first, so it takes a threat seen moving to suppose a hop.
    if (needy.meaning.basis === 'none' && !isTelling(needy)) return bestTwo(used);
    const usual = entryOf(this.waysIn, target, () =>
      bestTwo(this.movingThreats.flatMap((threat) => candidate(threat, 0))),
    );
    return bestTwo([...used, ...usual, unnamed(scene.directory.isInside(source) ? 'lateral-movement' : 'access')]);
  }
}

function bestTwo(candidates: Candidate[]): Candidate[] {
  const weightOf = ({ weight }: Candidate): number => weight;
  const first = best(candidates, weightOf);
  const second = best(
    candidates.filter(({ threat }) => threat !== first?.threat),
    weightOf,
  );
  return [first, second].filter((candidate) => candidate !== undefined);
}
