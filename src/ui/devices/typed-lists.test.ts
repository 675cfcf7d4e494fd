import { expect, test } from 'vitest';
import { readAddresses, readCves, readPorts } from './typed-lists';

test('lists are read as people type them', () => {
  expect(readPorts('502/tcp, udp/161;20000 - 20002 502')).toEqual([502, 161, 20000, 20001, 20002]);
  expect(readCves('cve-2021-44228 CVE 2017 0144, ')).toEqual(['CVE-2021-44228', 'CVE-2017-0144']);
  expect([readPorts(), readCves(), readAddresses()]).toEqual([[], [], []]);
});

test.each([
  [readPorts, '22, 70000', '70000'],
  [readPorts, '0', '0'],
  [readPorts, 'ssh', 'ssh'],
  [readPorts, '5O2', '5O2'],
  [readPorts, '-1', '-1'],
  [readPorts, '1.5', '1.5'],
  [readPorts, '90-80', '90-80'],
  [readCves, 'CVE-2017-0144, MS17-010', 'MS17-010'],
  [readCves, 'CVE-2017-14', 'CVE-2017-14'],
  [readCves, 'CVE-2017-0144 and others', 'CVE-2017-0144 and others'],
  [readAddresses, '10.0.0.1 10.0.0.256', '10.0.0.256'],
])('what cannot be read is named: %#', (read, text, wrong) => {
  expect(() => read(text)).toThrow(`“${wrong}” is not`);
});
