// Darktrace's model breaches, as its API and its JSON syslog give them.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

export const darktraceFormat: AlertFormat = {
  id: 'darktrace',
  matches: matchAnyFields('pbid model.then.name|model.name'),
  open: true,
  keys: {
    signature: toKeys('model.then.name model.name'),
    severity: toKeys('model.then.priority model.priority'),
  },
  // Unlike an IDS rule's, its priority rises with the danger.
  scale: '1-5',
};
