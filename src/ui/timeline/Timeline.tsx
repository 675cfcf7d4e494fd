import {
  axisBottom,
  brushX,
  max,
  scaleSqrt,
  scaleUtc,
  select as selectElement,
  utcFormat,
  type D3BrushEvent,
} from 'd3';
import { useEffect, useMemo, useRef } from 'react';
import { timeOfStep } from '../../layout/cards';
import { DAY } from '../../model/time';
import { useClock } from '../parts/time';
import { useSize } from '../parts/useSize';
import { useAnswer } from '../state/engine';
import { useEntity, useStory } from '../state/reading';
import { select, useSelection } from '../state/selection';
import './timeline.css';

const [HEIGHT, BASE, TOP, SIDE] = [62, 44, 10, 24];
const [monthLabel, dayLabel, timeLabel] = ['%b %Y', '%b %-d', '%H:%M'].map((pattern) => utcFormat(pattern));

/** Bursts over the whole capture, or one entity's alerts, with the selected chain above them. Brushing it narrows every list. */
export function Timeline() {
  const [container, { width }] = useSize<HTMLDivElement>();
  const axis = useRef<SVGGElement>(null);
  const brushArea = useRef<SVGGElement>(null);
  const ofCase = useAnswer('timeline', []).data;
  const entity = useEntity();
  const bins = entity?.bins ?? ofCase;
  const period = useSelection((selection) => selection.period);
  const story = useStory();
  const clock = useClock();
  const [start, end] = [bins?.[0].start ?? 0, bins?.at(-1)?.end ?? 0];
  const x = useMemo(() => scaleUtc([start, end], [SIDE, Math.max(2 * SIDE, width - SIDE)]), [start, end, width]);

  useEffect(() => {
    if (!axis.current || !start) return;
    // Ticks fall on round times of the chosen zone.
    const offset = clock.offsetAt(start);
    const ticks = x
      .copy()
      .domain([start + offset, end + offset])
      .ticks(width / 110)
      .map((wall) => Number(wall) - clock.offsetAt(Number(wall) - offset));
    const label = (time: number): string => {
      const wall = new Date(time + clock.offsetAt(time));
      if (end - start > 365 * DAY) return monthLabel(wall);
      if (wall.getUTCSeconds()) return clock.full(time).slice(11);
      return timeLabel(wall) === '00:00' ? dayLabel(wall) : timeLabel(wall);
    };
    selectElement(axis.current).call(
      axisBottom(x)
        .tickValues(ticks)
        .tickFormat((time) => label(Number(time)))
        .tickSize(3)
        .tickSizeOuter(0),
    );
  }, [x, clock, start, end, width]);

  useEffect(() => {
    if (!brushArea.current) return;
    const brush = brushX()
      .extent([
        [SIDE, 0],
        [x.range()[1], BASE],
      ])
      .on('end', ({ selection, sourceEvent }: D3BrushEvent<unknown>) => {
        const [from, to] = (selection as [number, number] | null)?.map((pixel) => Number(x.invert(pixel))) ?? [];
        if (sourceEvent) select({ period: selection ? { start: from, end: to } : undefined });
      });
    brush.move(selectElement(brushArea.current).call(brush), period ? [x(period.start), x(period.end)] : null);
  }, [x, period]);

  const bars = useMemo(() => {
    const y = scaleSqrt([0, max(bins ?? [], ({ greyed, other }) => greyed + other) || 1], [0, BASE - TOP]);
    const path = (heightOf: (bin: NonNullable<typeof bins>[number]) => number): string =>
      (bins ?? [])
        .filter(heightOf)
        .map((bin) => `M${x(bin.start)},${BASE}v${-Math.max(1.5, y(heightOf(bin)))}H${x(bin.end) - 1}V${BASE}z`)
        .join('');
    return { all: path(({ greyed, other }) => greyed + other), notable: path(({ other }) => other) };
  }, [bins, x]);

  // One for each pixel at most, however long the chain.
  const steps = entity ? [] : story?.nodes;
  const marks = new Map(steps?.map((node) => [Math.round(x(timeOfStep(node))), node.state]));

  return (
    <div ref={container} className="timeline">
      <svg
        role="img"
        aria-label="Timeline of bursts. Drag over it to narrow the lists to that time."
        width={width}
        height={HEIGHT}
      >
        <path className="all" d={bars.all} />
        <path className="notable" d={bars.notable} />
        {Array.from(marks, ([at, state]) => (
          <circle key={at} className={state} cx={at} cy={5} r={3} />
        ))}
        <g ref={axis} transform={`translate(0 ${BASE})`} />
        <g ref={brushArea} />
      </svg>
    </div>
  );
}
