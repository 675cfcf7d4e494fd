import { extent, median, min } from 'd3';
import { randomFrom, sequence, some } from '../../learn/random';
import { InputError } from '../../model/errors';
import { columnIn } from '../../model/telemetry';
import type { TrainingSettings } from '../../model/training';
import { counted, listed, quoted } from '../../model/words';
import { labelsOf, UNLABELLED } from '../inputs/labels';
import type { Inputs, Table } from '../inputs/table';
import type { Session } from '../session';
import { fitBoundary } from './boundary';
import { fitDynamics } from './dynamics';
import { findWanderers } from './levels';
import { checkRule } from './logic/parse';
import { dropWanderingLevels, fitPredictor } from './predictor';
import { describeTag, listIntervals, createTagReader, listTags } from './readings';
import type { Knowledge, Level, Tag, Twin } from './schema';
import { buildSeries } from './series';
import { observe } from './watch';

const [FEWEST_SAMPLES, MOST_FITTED, MOST_HELD] = [100, 12_000, 50_000];
/** Every fourth of this many stretches is held back, so that the boundary sees every season. */
const STRETCHES = 40;
/** How far past the normal range a limit starts, as a share of that range. */
const SLACK = { measurement: 1, control: 1, setpoint: 0.25 };

function normalRows(table: Table, settings: TrainingSettings): (row: number) => boolean {
  if ((columnIn(table, 'label')?.texts.length ?? 0) < 2) return () => true;
  const { y } = labelsOf(table, settings);
  return (row) => y[row] === 0 || y[row] === UNLABELLED;
}

export async function trainTwin(
  { table, others, aliases }: Inputs,
  settings: TrainingSettings,
  session: Session,
): Promise<{ twin: Twin; samples: number; notes: string[] }> {
  if (others.length) throw new InputError('a twin learns from tables that have the same tags');
  await session.begin('Laying the readings on one grid');
  const keeps = normalRows(table, settings);
  const read = createTagReader(table, keeps);
  const found = listTags(table).flatMap((name) =>
    [read(name)].flatMap((readings) =>
      readings?.times.length ? { tag: describeTag(table, name, readings), readings } : [],
    ),
  );
  const tags = found.map(({ tag }) => tag);
  const step = min(found, ({ readings }) => median(listIntervals(readings)));
  const series = step
    ? buildSeries(
        found.map(({ readings }) => readings),
        tags,
        step,
      )
    : undefined;
  const lags = tags.length > 20 ? 1 : 3;
  const usable = sequence(series?.length ?? 0).filter((sample) => (series?.age[sample] ?? 0) >= lags);
  if (!step || !series || usable.length < FEWEST_SAMPLES)
    throw new InputError(
      `it has ${counted(usable.length, 'usable sample')} of normal operation, and a twin needs at least ${FEWEST_SAMPLES}`,
    );
  if (tags.every(({ role }) => role === 'setpoint')) throw new InputError('it has only setpoints, and no measurement');
  const rules = settings.rules ?? [];
  for (const { name, text } of rules) checkRule(name, text, tags);

  const isHeld = (i: number): boolean => Math.floor((i * STRETCHES) / usable.length) % 4 === 2;
  const held = usable.filter((_, i) => isHeld(i));
  const split = [
    some(
      usable.filter((_, i) => !isHeld(i)),
      MOST_FITTED,
      randomFrom(session.seed),
    ),
    some(held, MOST_HELD, randomFrom(session.seed)),
  ];
  await session.begin('Identifying the process');
  const dynamics = fitDynamics(series, tags, split);
  findWanderers(series, tags, dynamics).forEach((wanders, tag) => (tags[tag].wanders = wanders));
  const predictor = await fitPredictor(dropWanderingLevels(series, tags), tags, lags, split, session);
  await session.begin('Finding the boundary of normal');
  const observed = await observe({ tags, predictor, dynamics }, series, session.pool);
  const boundary = fitBoundary(observed, held, predictor.spread, dynamics);

  const knowledge: Knowledge = {
    tags: tags.map((tag, i) => ({
      ...suggestLimits(
        tag,
        series.columns[i],
        boundary.levels.find((level) => level.tag === i),
      ),
      device: suggestDevice(tag, aliases),
    })),
    rules,
    attacks: [],
  };
  const dropped = sequence(table.count).filter((row) => !keeps(row)).length;
  const inRole = (role: Tag['role']): string[] => tags.flatMap((tag) => (tag.role === role ? quoted(tag.name) : []));
  const used = [...tags.map(({ name }) => name), ...Object.values(table.roles)];
  const unwatched = table.columns.filter(({ name }) => !used.includes(name)).map(({ name }) => quoted(name));
  const wanderers = tags.filter(({ wanders }) => wanders).map(({ name }) => quoted(name));
  const notes = [
    ...(table.time ? [] : ['It has no times, so its rows are taken to be a second apart.']),
    ...(dropped ? [`Nothing is learned from ${counted(dropped, 'record')} that are not labelled normal.`] : []),
    ...(series.starts.length > 2 ? [`The record has ${counted(series.starts.length - 2, 'gap')}.`] : []),
    ...(unwatched.length ? [`It does not watch ${listed(unwatched, 8)}.`] : []),
    ...(wanderers.length
      ? [
          `The record is too short to show the range of ${listed(wanderers, 8)}, so a slow drift there is found late. Train on a longer one if you can.`,
        ]
      : []),
    ...(inRole('setpoint').length ? [`Setpoints: ${listed(inRole('setpoint'), 8)}.`] : []),
    inRole('control').length
      ? `Control inputs: ${listed(inRole('control'), 8)}.`
      : 'No tag is marked as a control input, so a slow drift that a controller makes up for may be missed.',
  ];
  return {
    twin: { kind: 'twin', step, tags, predictor, dynamics, boundary, knowledge },
    samples: usable.length,
    notes,
  };
}

function suggestLimits({ role, wanders }: Tag, values: Float32Array, level?: Level): { low: number; high: number } {
  const [low = 0, high = 0] = extent(values);
  const usual = SLACK[role] * (high - low) || 0.05 * Math.abs(high) || 0.5;
  const slack = wanders && level ? Math.max(usual, level.bound) : usual;
  const round = (value: number): number => Number(value.toPrecision(6));
  return { low: round(low - slack), high: round(high + slack) };
}

/** A tag such as `plc-2.flow` belongs to the device that its name starts with. */
function suggestDevice({ name }: Tag, aliases: Inputs['aliases']): string {
  const prefixes = Array.from(name.matchAll(/[._:/ ]/g), ({ index }) => name.slice(0, index));
  return prefixes.findLast((prefix) => aliases?.has(prefix.toLowerCase())) ?? '';
}
