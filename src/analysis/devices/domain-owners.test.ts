import { beforeAll, expect, test } from 'vitest';
import { findOwnDomain, findOwnedSuffix, loadPublicSuffixes } from './domain-owners';

beforeAll(loadPublicSuffixes);

test.each([
  ['plc1', 'plc1', undefined],
  ['works.example', 'works.example', undefined],
  ['hmi.line1.works.example', 'works.example', 'line1.works.example'],
  ['works.co.uk', 'works.co.uk', undefined],
  ['hmi.works.co.uk', 'works.co.uk', 'works.co.uk'],
  ['hmi.abc.de', 'abc.de', 'abc.de'],
  ['works.duckdns.org', 'works.duckdns.org', undefined],
  ['works.github.io', 'works.github.io', undefined],
  ['hmi.works.gv.at', 'works.gv.at', 'works.gv.at'],
  ['hmi.plant.local', 'plant.local', 'plant.local'],
  ['vps-1.vps.ovh.net', 'vps-1.vps.ovh.net', undefined],
])('%s belongs to the owner of %s, and its neighbours are in %s', (name, suffix, domain) => {
  expect([findOwnedSuffix(name), findOwnDomain(name)]).toEqual([suffix, domain]);
});
