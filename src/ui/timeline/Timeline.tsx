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
import { getStepTime } from '../../layout/cards';
import { DAY } from '../../model/time';
import { useClock } from '../components/time';
import { useSize } from '../components/useSize';
import { useEngineQuery } from '../state/engine';
import { useEntity, useSelectedItem } from '../state/selection-queries';
import { select, useSelection } from '../state/selection';
import { RangeSliders } from './RangeSliders';
import './timeline.css';

const HEIGHT = 62;
const AXIS_Y = 44;
const TOP = 10;
const SIDE = 36;
const formatMonth = utcFormat('%b %Y');
const formatDay = utcFormat('%b %-d');
const formatTime = utcFormat('%H:%M');

/** Bursts over the whole capture, or one entity's alerts, with the selected chain above them. Brushing it narrows every list. */
export function Timeline() {
  const [container, { width }] = useSize<HTMLDivElement>();
  const axis = useRef<SVGGElement>(null);
  const brushArea = useRef<SVGGElement>(null);
  const caseBins = useEngineQuery('timeline', []).data;
  const entity = useEntity();
  const isEntity = useSelection(({ view }) => view === 'Entity');
  const bins = isEntity ? entity?.bins : caseBins;
  const period = useSelection((selection) => selection.period);
  const item = useSelectedItem();
  const clock = useClock();
  const start = bins?.[0].start ?? 0;
  const end = bins?.at(-1)?.end ?? 0;
  const x = useMemo(() => scaleUtc([start, end], [SIDE, Math.max(2 * SIDE, width - SIDE)]), [start, end, width]);

  useEffect(() => {
    if (!axis.current || !start) return;
    // Ticks fall on round times of the chosen zone.
    const offset = clock.getOffset(start);
    const ticks = x
      .copy()
      .domain([start + offset, end + offset])
      .ticks(width / 110)
      .map((wall) => Number(wall) - clock.getOffset(Number(wall) - offset));
    const formatTick = (time: number): string => {
      const wall = new Date(time + clock.getOffset(time));
      if (end - start > 365 * DAY) return formatMonth(wall);
      if (wall.getUTCSeconds()) return clock.formatFull(time).slice(11);
      if (formatTime(wall) === '00:00') return formatDay(wall);
      return time === ticks[0] ? `${formatDay(wall)}, ${formatTime(wall)}` : formatTime(wall);
    };
    selectElement(axis.current).call(
      axisBottom(x)
        .tickValues(ticks)
        .tickFormat((time) => formatTick(Number(time)))
        .tickSize(3)
        .tickSizeOuter(0),
    );
  }, [x, clock, start, end, width]);

  useEffect(() => {
    if (!brushArea.current) return;
    const brush = brushX()
      .extent([
        [SIDE, 0],
        [x.range()[1], AXIS_Y],
      ])
      .on('end', ({ selection, sourceEvent }: D3BrushEvent<unknown>) => {
        const [from, to] = (selection as [number, number] | null)?.map((pixel) => Number(x.invert(pixel))) ?? [];
        if (sourceEvent) select({ period: selection ? { start: from, end: to } : undefined });
      });
    brush.move(selectElement(brushArea.current).call(brush), period ? [x(period.start), x(period.end)] : null);
  }, [x, period]);

  const bars = useMemo(() => {
    const y = scaleSqrt([0, max(bins ?? [], ({ greyed, other }) => greyed + other) || 1], [0, AXIS_Y - TOP]);
    const createBarsPath = (getHeight: (bin: NonNullable<typeof bins>[number]) => number): string =>
      (bins ?? [])
        .filter(getHeight)
        .map((bin) => `M${x(bin.start)},${AXIS_Y}v${-Math.max(1.5, y(getHeight(bin)))}H${x(bin.end) - 1}V${AXIS_Y}z`)
        .join('');
    return {
      all: createBarsPath(({ greyed, other }) => greyed + other),
      notable: createBarsPath(({ other }) => other),
    };
  }, [bins, x]);

  // One for each pixel at most, however long the chain.
  const steps = isEntity ? [] : item?.nodes;
  const marks = new Map(steps?.map((node) => [Math.round(x(getStepTime(node))), node.state]));
  // A path, since hundreds of circles are slow to make and to lay out.
  const createMarksPath = (isRecovered: boolean): string =>
    [...marks]
      .filter(([, state]) => (state === 'recovered') === isRecovered)
      .map(([at]) => `M${at - 3},5a3,3 0 0 0 6,0a3,3 0 0 0 -6,0z`)
      .join('');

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
        <path className="marks" d={createMarksPath(false)} />
        <path className="marks recovered" d={createMarksPath(true)} />
        <g ref={axis} transform={`translate(0 ${AXIS_Y})`} />
        <g ref={brushArea} />
      </svg>
      {bins && end > start && <RangeSliders whole={{ start, end }} steps={bins.length} toPixel={x} />}
    </div>
  );
}

export function TimelineLegend() {
  const isEntity = useSelection(({ view }) => view === 'Entity');
  return (
    <ul className="timeline-legend" aria-label="Legend of the timeline">
      <li className="notable">not greyed</li>
      <li className="all">greyed</li>
      {!isEntity && <li className="steps-of-item">selected item</li>}
    </ul>
  );
}
