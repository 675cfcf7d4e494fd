// What an analyst first sees of the corpus's cases, on a screen of 1366 × 768.
import { describe, expect, test } from 'vitest';
import { getStepTime, isShortChain } from '../../layout/cards';
import { layOutGraph } from '../../layout/graph';
import { layOutOverview } from '../../layout/overview';
import { estimateWidth } from '../../layout/text';
import { shortenNames } from '../../model/short-names';
import { formatIsoTime } from '../../model/time';
import { generateSamplePlant } from '../../sample';
import { createTestCase } from '../../testing/engine';
import { listCorpusCases } from '../../testing/scorecard';
import { QUERIES } from '.';

const ROOM = { width: 766, height: 360, formatTime: (time) => formatIsoTime(time).slice(5, 16).replace('T', ' ') };
/** All of them take a while, so the usual run has one of each shape. */
const CASES = process.env.GREYCHAIN_ALL_CASES
  ? /^(ait|field|plant)-/
  : /^(ait-russell|field-cptc-4|field-secrl|plant-03)/;

function measureLabel({ text, x, y, anchor, ...font }) {
  const width = estimateWidth(text, font);
  const left = anchor === 'middle' ? x - width / 2 : x;
  return { text, left, right: left + width, top: y - font.size / 2, bottom: y + font.size / 2 };
}
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function checkOverview(item) {
  const { header, rows, arrows, marks, height } = layOutOverview(item, ROOM);
  const { origins, nodes } = item;
  const findFirstPosition = ({ steps, hit }) => nodes.findIndex(({ id }) => id === steps[0] || id === hit);
  const victims = item.victims.toSorted((a, b) => findFirstPosition(a) - findFirstPosition(b));
  const shorten = shortenNames([...origins, ...victims].map(({ name }) => name));
  const named = victims.filter(({ name }) => rows.some((row) => !row.isRest && row.names[0] === name));
  const unnamed = victims.filter((victim) => !named.includes(victim));
  const lines = rows.map(({ labels }) => labels.map(({ text }) => text).join('|'));
  expect(named).toHaveLength(Math.min(12, victims.length));
  expect(lines.filter((line) => /^\d+\|/.test(line)).map((line) => line.split('|').slice(0, 4))).toEqual(
    named.map((victim) => [
      `${victims.indexOf(victim) + 1}`,
      expect.stringContaining(ROOM.formatTime(getStepTime(nodes[findFirstPosition(victim)])).slice(-5)),
      shorten(victim.name),
      victim.kind,
    ]),
  );
  if (unnamed.length) expect(lines.at(-1)).toContain(`and ${unnamed.length} more`);
  expect(unnamed.filter(({ gravity }) => named.some((victim) => victim.gravity < gravity))).toEqual([]);

  const drawn = new Set(arrows.flatMap(({ nodes }) => nodes.map(({ id }) => id)));
  const isNamed = (name) => rows.some((row) => !row.isRest && row.names[0] === name);
  expect(named.flatMap(({ waysIn }) => waysIn).filter(({ from, step }) => isNamed(from) && !drawn.has(step))).toEqual(
    [],
  );
  expect(marks.flatMap(({ nodes }) => nodes)).toHaveLength(item.nodes.length);

  const labels = [header, ...rows].flatMap((figure) => figure.labels);
  const dots = marks.map(({ x, y }) => ({ left: x - 5, right: x + 5, top: y - 5, bottom: y + 5 }));
  const boxes = [...labels.map(measureLabel), ...dots];
  expect(boxes.filter((box) => boxes.some((other) => other !== box && overlaps(box, other)))).toEqual([]);
  expect(Math.min(...labels.map(({ size }) => size))).toBeGreaterThanOrEqual(11);
  expect(Math.max(...boxes.map(({ right }) => right))).toBeLessThanOrEqual(ROOM.width);
  expect(height).toBeLessThanOrEqual(ROOM.height);
}

function checkGraph(item) {
  const details = layOutGraph(item, ROOM).cards.flatMap(({ detail }) => detail.split(' '));
  const shorten = shortenNames(item.victims.map(({ name }) => name));
  expect(details).toEqual(expect.arrayContaining(item.victims.map(({ name }) => shorten(name))));
}

describe('the inbox is short, and the top chain’s picture names its victims', () => {
  test.each([{ name: 'the sample', open: () => createTestCase(...generateSamplePlant()) }, ...listCorpusCases(CASES)])(
    '$name',
    async ({ open }) => {
      const { snapshot } = await open();
      const { chains, counts } = QUERIES.inbox(snapshot, { show: 'open', by: '', limit: 1 });
      expect(counts.open).toBeLessThanOrEqual(40);
      for (const { id } of chains) {
        const item = QUERIES.inboxItem(snapshot, id);
        checkOverview(item);
        if (isShortChain(item.nodes)) checkGraph(item);
      }
    },
  );
});
