// The pulses of the Open Threat Exchange, one or a page of them: https://otx.alienvault.com/api
import type { RecordFields } from '../fields';
import { parseExpiry } from './builder';
import type { IndicatorListFormat } from './format';
import { findBareDepth, findListDepth, holdsJson, scanJsonRecords, toStringOrEmpty } from './json-records';

const PULSE_FIELD = /"(?:author_name|targeted_countries)"\s*:/;

export const detectOtxList: IndicatorListFormat = (head) => {
  const { text } = head;
  if (!holdsJson(head) || !PULSE_FIELD.test(text)) return undefined;
  const depth = findListDepth(text, ['indicators']);
  // An alert that was enriched from a pulse holds it under a key of its own.
  const pulsesDepth = findListDepth(text, ['results']) ?? findBareDepth(text);
  if (depth !== pulsesDepth + 2) return undefined;
  return {
    format: 'otx',
    isList: 'yes',
    read(builder, afterChunk) {
      function visit({ indicator, type, expiration }: RecordFields, line: number): void {
        // A pulse's other lists hold tags, references and the like, which are no records.
        if (indicator === undefined) return;
        // One that is no longer active has an expiry, and still matches the alerts up to then.
        const outcome = builder.addTyped(toStringOrEmpty(type), toStringOrEmpty(indicator), parseExpiry(expiration));
        builder.tally.note(outcome, line);
      }
      return scanJsonRecords(head, depth, builder.tally, visit, afterChunk);
    },
  };
};
