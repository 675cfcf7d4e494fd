import { XMLValidator } from 'fast-xml-parser';
import { beforeAll, expect, test } from 'vitest';
import { exportAsText } from '../../../testing/engine';
import { createHostileCase, createJudgedCase } from '../../../testing/export-cases';

let body;
let appendix;
beforeAll(async () => {
  [body, appendix] = (await exportAsText(await createJudgedCase(), 'html', [], { zone: 'Asia/Tokyo' })).split(
    'id="appendix"',
  );
});
const readSection = (heading) => body.split(`>${heading}</h`)[1].split(/<h[23]/)[0];

test('names the case and the site, and gives every time in site time', () => {
  expect(body).toContain('Case: wombatworks-alerts.csv. Site: Woolloomooloo.');
  expect(body).toContain('Times are in Asia/Tokyo.');
  expect(readSection('Timeline').match(/(?<="tight">)2026[^<\n]*/g)).toEqual(
    ['00', '04', '06', '09', '15', '20', '30', '33'].map((minute) => `2026-03-02 17:${minute}`),
  );
  expect(body.replace(/<desc>.*<\/desc>/s, '') + appendix).not.toMatch(/\d UTC/);
});

test('keeps scores, grades and distances for the appendix', () => {
  expect(body).not.toMatch(/score|grade|distance|matrix/i);
  expect(appendix).toMatch(/score.*grade.*distance/s);
});

test('shows a step that was judged false as that, and counts it in nothing else', () => {
  expect(readSection('Timeline')).toMatch(/class="dismissed">[^]*dugong-sis[^]*judged: false positive/);
  expect(body.split('<h3>Timeline')[0]).not.toContain('dugong-sis,');
  expect(readSection('How it spread')).toContain('[False positive]');
  expect(body).toContain('confirmed an attack. Of its 8 observed steps: 7 true positive and 1 false positive.');
  expect(readSection('Affected assets and accounts')).toMatch(/toddfellow.*galah-plc/s);
  expect(readSection('Affected assets and accounts')).not.toContain('dugong-sis');
});

test('has the notes, the actions taken, the escalated lone alert and the NIS2 deadlines', () => {
  expect(readSection('Contain first')).toMatch(/Isolate potoroo-eng.*Done by ana at <[^>]*>2026-03-02 21:00/s);
  expect(readSection('Verdicts, notes and actions taken')).toMatch(
    /control room.*planned test.*guards.*Done: Isolate/s,
  );
  expect(readSection('Escalated and confirmed alerts outside the chains')).toContain('Badge reader offline');
  expect(readSection('NIS2 reporting')).toMatch(/by 2026-03-03 21:00.*to fill in.*by 2026-03-05 21:00/s);
});

test.each(['html', 'svg'])('hostile text opens no element in %s', async (format) => {
  const text = await exportAsText(await createHostileCase(), format);
  expect(text).toMatch(/&(lt|#60);img/);
  expect(text).not.toMatch(/<img|<script|<u>/);
  if (format === 'svg') expect(XMLValidator.validate(text)).toBe(true);
});
