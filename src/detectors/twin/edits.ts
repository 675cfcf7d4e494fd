import { InputError } from '../../model/errors';
import { overlaps, formatUtcTime } from '../../model/time';
import type { TwinEdit } from '../../model/twin';
import { formatList, quoteText } from '../../model/format';
import { checkTwinRule } from './logic/parse';
import type { TwinKnowledge, Twin } from './schema';

function editRules({ rules, attacks }: TwinKnowledge, { old, rule, episode }: TwinEdit & { type: 'rule' }) {
  // An undo may have put an earlier text under the same name.
  const sameName = rules.filter(({ name }) => name === old?.name);
  const replaced = sameName.find(({ text }) => text === old?.text) ?? sameName.at(0);
  const place = replaced ? rules.indexOf(replaced) : rules.length;
  return {
    rules: rules.toSpliced(place, 1, ...(rule ? [rule] : [])),
    attacks: attacks.filter((attack) => !episode || !overlaps(attack, episode)),
  };
}

function editKnowledge({ tags, knowledge }: Twin, edit: TwinEdit): Partial<TwinKnowledge> {
  switch (edit.type) {
    case 'rule':
      return editRules(knowledge, edit);
    case 'attack':
      return { attacks: [...knowledge.attacks, edit.episode] };
    case 'tags':
      return {
        tags: knowledge.tags.map((settings, tag) => {
          const change = edit.changes.find((other) => other.tag === tags[tag].name);
          const { low = settings.low, high = settings.high, device = settings.device } = change ?? {};
          return { low, high, device };
        }),
      };
  }
}

export const applyTwinEdit = (twin: Twin, edit: TwinEdit): Twin => ({
  ...twin,
  knowledge: { ...twin.knowledge, ...editKnowledge(twin, edit) },
});

/** Throws if the edit would leave the twin unusable or unclear. */
export function checkTwinEdit(twin: Twin, edit: TwinEdit): void {
  const { knowledge } = applyTwinEdit(twin, edit);
  const invalidTag = knowledge.tags.findIndex(({ low, high }) => !(low <= high && Number.isFinite(high - low)));
  if (invalidTag >= 0)
    throw new InputError(`The lowest ${twin.tags[invalidTag].name} must be a number below its highest.`);
  if (edit.type !== 'rule' || !edit.rule) return;
  const { name, text } = edit.rule;
  checkTwinRule(name, text, twin.tags);
  if (name !== edit.old?.name && twin.knowledge.rules.some((other) => other.name === name))
    throw new InputError(`There is already a rule called ${quoteText(name)}.`);
}

export function formatTwinEdit(edit: TwinEdit): string {
  switch (edit.type) {
    case 'rule': {
      const { old, rule } = edit;
      if (!rule) return `deleted the expected anomaly ${quoteText(old?.name ?? '')}`;
      return `${old ? 'changed' : 'added'} the expected anomaly ${quoteText(rule.name)}`;
    }
    case 'attack':
      return `called the episode from ${formatUtcTime(edit.episode.start)} an attack`;
    case 'tags':
      return `changed the limits or controller of ${formatList(edit.changes.map(({ tag }) => quoteText(tag)))}`;
  }
}
