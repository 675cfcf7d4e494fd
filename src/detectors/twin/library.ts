// The library of expected anomalies.
import { extent, mean } from 'd3';
import { InputError } from '../../model/errors';
import { SECOND } from '../../model/time';
import { quoted } from '../../model/words';
import { WINDOW } from './boundary';
import type { Episode } from './episodes';
import { parseRule, spelledTag } from './logic/parse';
import type { Tag, Twin } from './schema';
import type { Watch } from './watch';

const [MOST_TAGS, LONGEST] = [3, 8 * WINDOW];
/** A later episode may be this many times smaller or larger. */
const LEEWAY = 2;

const figure = (value: number): string => String(Number(value.toPrecision(2)));

/** A rule for an episode's like: the tags to blame leave the model the same way and about as far, and stay within what they reached this time. */
export function ruleFrom({ tags, step }: Twin, { trace }: Watch, { from, to, blame }: Episode): string {
  const length = Math.min(to - from, LONGEST);
  const within = `[0, ${Number(((length * step) / SECOND).toPrecision(6))}s]`;
  const clauses = blame.slice(0, MOST_TAGS).flatMap(({ tag }, rank) => {
    const drifts = trace.signal('drift', tag).subarray(from, from + length + 1);
    const [name, [low = 0, high = 0]] = [`drift(${spelledTag(tags[tag].name)})`, extent(drifts)];
    const [peak, usual] = [Math.max(-low, high), mean(drifts) ?? 0];
    const bounded = `always${within} abs(${name}) < ${figure(LEEWAY * peak + 1e-9)}`;
    // A tag that only wavers has no direction.
    if (rank && Math.abs(usual) < peak / 3) return bounded;
    return [
      `eventually${within} ${name} ${high > -low ? '>' : '<'} ${figure((high > -low ? high : low) / LEEWAY)}`,
      bounded,
    ];
  });
  return clauses.join('\nand ');
}

export function checkRule(name: string, text: string, tags: Tag[]): void {
  try {
    parseRule(
      text,
      tags.map((tag) => tag.name),
    );
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the rule ${quoted(name)}, ${error.message}`) : error;
  }
}
