import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALERT_ROLES } from '../../model/source';
import { listAlerts, importText } from '../../testing/import';
import { areSameRoles, assignRole, toColumnChoice } from './roles';

// Each kind of message has its time and its signature in fields of its own.
const LOG = [
  'event_timestamp=2026-03-17T09:00:00Z event_type=Odd transfer src_ip=10.0.0.1 dst_ip=10.0.0.2',
  'change_timestamp=2026-03-17T09:05:00Z change_type=Firmware change device_ip_list=[10.0.0.3]',
]
  .map((rest) => `CEF:0|Claroty|Claroty|0|1|event|5|${rest}\n`)
  .join('');

test('taking a field’s role away and giving it back leaves no trace', async () => {
  const { proposal, fields } = (await importText(LOG)).preview;
  const used = fields.filter((field) => ALERT_ROLES.some((role) => proposal[role]?.includes(field)));
  fc.assert(
    fc.property(fc.shuffledSubarray(used), (some) => {
      const without = some.reduce((roles, field) => assignRole(roles, proposal, field), proposal);
      const restored = some.reduce(
        (roles, field) =>
          assignRole(
            roles,
            proposal,
            field,
            ALERT_ROLES.find((role) => proposal[role]?.includes(field)),
          ),
        without,
      );
      expect(areSameRoles(ALERT_ROLES, restored, proposal)).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a fallback that is given its role comes first', async () => {
  const { proposal } = (await importText(LOG)).preview;
  expect(proposal.signature).toEqual(['event_type', 'change_type', 'name', 'eventClass']);
  const columns = toColumnChoice(ALERT_ROLES, assignRole(proposal, proposal, 'name', 'signature'), proposal);
  expect((await importText(LOG, { columns })).alerts.signatures).toMatchObject([{ name: 'event' }]);
});

test('a change to one role leaves the others as they were, in the dialog’s choice and in a mapping of single names', async () => {
  const { preview, alerts } = await importText(LOG);
  const expected = listAlerts(alerts).map((alert) => ({ ...alert, severity: 'unknown' }));
  const edited = toColumnChoice(
    ALERT_ROLES,
    assignRole(preview.proposal, preview.proposal, 'severity'),
    preview.proposal,
  );
  const { severity: _, ...singleNames } = preview.columns;
  expect(expected).toHaveLength(2);
  for (const columns of [edited, singleNames])
    expect(listAlerts((await importText(LOG, { columns })).alerts)).toEqual(expected);
});
