import { expect, test } from 'vitest';
import { parseAddressesField, parseCvesField, parsePortsField } from './parse-lists';

test('lists are read as people type them', () => {
  expect(parsePortsField('502/tcp, udp/161;20000 - 20002 502')).toEqual([502, 161, 20000, 20001, 20002]);
  expect(parseCvesField('cve-2021-44228 CVE 2017 0144, ')).toEqual(['CVE-2021-44228', 'CVE-2017-0144']);
  expect([parsePortsField(), parseCvesField(), parseAddressesField()]).toEqual([[], [], []]);
});

test.each([
  [parsePortsField, '22, 70000', '70000'],
  [parsePortsField, '0', '0'],
  [parsePortsField, 'ssh', 'ssh'],
  [parsePortsField, '5O2', '5O2'],
  [parsePortsField, '-1', '-1'],
  [parsePortsField, '1.5', '1.5'],
  [parsePortsField, '90-80', '90-80'],
  [parseCvesField, 'CVE-2017-0144, MS17-010', 'MS17-010'],
  [parseCvesField, 'CVE-2017-14', 'CVE-2017-14'],
  [parseCvesField, 'CVE-2017-0144 and others', 'CVE-2017-0144 and others'],
  [parseAddressesField, '10.0.0.1 10.0.0.256', '10.0.0.256'],
])('what cannot be read is named: %#', (read, text, wrong) => {
  expect(() => read(text)).toThrow(`“${wrong}” is not`);
});
