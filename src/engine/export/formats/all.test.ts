// What every format must have in common.
import { csvParse } from 'd3';
import { beforeAll, describe, expect, test } from 'vitest';
import { generateSamplePlant } from '../../../sample';
import { createTestCase, exportAsText, formatNodeLine } from '../../../testing/engine';
import { createJudgedCase, exportJson } from '../../../testing/export-cases';
import { HASH, INCIDENT_ROWS, SHELL_HASH } from '../../../testing/incident-files';
import { EXPORT_FORMATS } from '..';

const FORMATS = EXPORT_FORMATS.map(({ id }) => id);

let plant;
beforeAll(async () => void (plant = await createTestCase(...generateSamplePlant())));

test('the same case gives the same file in every format', async () => {
  const again = await createTestCase(...generateSamplePlant());
  for (const format of FORMATS)
    expect(await exportAsText(again, format), format).toBe(await exportAsText(plant, format));
});

describe('the recovered step, and no other, is marked as inferred', () => {
  const findLines = (text) => text.split('\n').filter((line) => line.includes('(Inferred, not observed)'));
  /** For each format: the text of every step that it marks. */
  const MARKED = {
    json: (text) => JSON.parse(text).nodes.flatMap((node) => (node.state === 'recovered' ? formatNodeLine(node) : [])),
    csv: (text) => csvParse(text).flatMap((row) => (row.timestamp_desc.startsWith('Inferred') ? row.message : [])),
    html: (text) => text.match(/<tr class="inferred">(?:(?!<tr).)*Inferred, not observed/gs),
    ticket: findLines,
    thehive: (text) => findLines(JSON.parse(text).description),
    misp: (text) => findLines(JSON.parse(text).Event.Attribute.find(({ comment }) => comment === 'Timeline').value),
    nis2: (text) => text.match(/No alert shows the [^.]*inferred/g),
    ocsf: (text) =>
      JSON.parse(text).finding_info_list.flatMap(({ title, desc, types }) =>
        title.startsWith('[Inferred]') && types[0] === 'recovered' ? desc : [],
      ),
    stix: (text) =>
      JSON.parse(text).objects.flatMap(({ name, labels, confidence, description }) =>
        labels?.includes('inferred') && name.startsWith('[Inferred]') && confidence < 100 ? description : [],
      ),
    afb: (text) =>
      JSON.parse(text)
        .objects.flatMap((object) => (object.id === 'action' ? Object.fromEntries(object.properties) : []))
        .flatMap(({ name, confidence, description }) =>
          name.startsWith('[Inferred]') && confidence === 'speculative' ? description : [],
        ),
    navigator: (text) =>
      [JSON.parse(text)]
        .flat()
        .flatMap(({ techniques }) => techniques.flatMap(({ comment = '' }) => comment.split('\n')))
        .filter((comment) => comment.startsWith('[Inferred]')),
    svg: (text) => text.match(/^<path[^>]*stroke-dasharray[^>]*><text.*/gm),
  };

  test.each(FORMATS)('in %s', async (format) => {
    expect(MARKED[format](await exportAsText(plant, format))).toEqual([expect.stringMatching(/jump.*eng-02/s)]);
  });
});

test.each(['json', 'html', 'stix'])('%s records each source’s SHA-256', async (format) => {
  expect(await exportAsText(plant, format)).toContain(await plant.snapshot.sources[0].sha256());
});

test('STIX, MISP and TheHive flag the same indicators, and nothing of the site or the operating system', async () => {
  const judged = await createJudgedCase();
  const expected = ['203.0.113.66', '203.0.113.9', HASH, 'quokka-ws.bad-cdn.example', INCIDENT_ROWS[2][7]].sort();
  const { objects } = await exportJson(judged, 'stix');
  const indicators = objects.filter(({ type }) => type === 'indicator');
  const { Attribute } = (await exportJson(judged, 'misp')).Event;
  const { observables } = await exportJson(judged, 'thehive');
  expect(indicators.map(({ name }) => name).sort()).toEqual(expected);
  expect(Attribute.flatMap(({ to_ids, value }) => (to_ids ? value : [])).sort()).toEqual(expected);
  expect(observables.flatMap(({ ioc, data }) => (ioc ? data : [])).sort()).toEqual(expected);

  expect(indicators.map(({ pattern }) => pattern)).toContain(`[file:hashes.'SHA-256' = '${HASH}']`);
  expect(indicators.find(({ name }) => name === '203.0.113.66').description).toContain('indicator list “cert”');
  expect(Attribute.find(({ value }) => value === '203.0.113.66').type).toBe('ip-dst');
  expect(Attribute.find(({ value }) => value === '203.0.113.9').type).toBe('ip-src');
  expect(objects).toContainEqual(expect.objectContaining({ type: 'file', hashes: { 'SHA-256': SHELL_HASH } }));
  expect(objects).toContainEqual(expect.objectContaining({ type: 'user-account', account_login: 'toddfellow' }));
});
