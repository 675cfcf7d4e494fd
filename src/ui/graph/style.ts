import type { StylesheetJson } from 'cytoscape';
import { CARD_FONT, LANE_TITLE, type CardStyle, type LineStyle } from '../../layout/graph-drawing';
import { CARD_SIZE } from '../../layout/routes';
import { DOT_PATTERN } from '../../layout/shapes';
import type { Palette } from '../components/usePalette';

const NOTATION_FONT_SIZE = 16;

/** Translates the styles of `layout/graph-drawing.ts`, which each element carries as its data, into cytoscape's. */
export function createGraphStylesheet(palette: Palette, notation: boolean): StylesheetJson {
  type Element = { data(name: string): unknown };
  const getColour = (key: 'fill' | 'text' | 'stroke') => (element: Element) =>
    palette[element.data(key) as CardStyle[typeof key]];
  const getLineStyle = (element: Element) => ((element.data('isDotted') as LineStyle['isDotted']) ? 'dashed' : 'solid');
  return [
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        'font-family': 'system-ui, sans-serif',
        'text-wrap': 'wrap',
        'text-max-width': '400px',
        'text-valign': 'center',
        'text-halign': 'center',
      },
    },
    {
      selector: '.lane',
      style: {
        shape: 'rectangle',
        width: 'data(width)',
        height: 1,
        'background-color': palette.muted,
        color: palette.text,
        'font-weight': 'bold',
        'font-size': LANE_TITLE.size,
        'text-margin-y': LANE_TITLE.y - LANE_TITLE.ruleY,
      },
    },
    {
      selector: '.card',
      style: {
        ...CARD_SIZE,
        color: getColour('text'),
        'font-size': notation ? NOTATION_FONT_SIZE : CARD_FONT.size,
        'line-height': CARD_FONT.lineHeight,
        shape: 'round-rectangle',
        'corner-radius': 'data(radius)',
        'background-color': getColour('fill'),
        'border-color': getColour('stroke'),
        'border-width': 'data(width)',
        'border-style': getLineStyle,
        'border-dash-pattern': DOT_PATTERN,
      },
    },
    {
      selector: 'edge',
      style: {
        width: 'data(width)',
        'line-color': getColour('stroke'),
        'line-style': getLineStyle,
        'line-dash-pattern': DOT_PATTERN,
        'target-arrow-color': getColour('stroke'),
        'target-arrow-shape': 'triangle',
        'curve-style': 'straight',
        'source-endpoint': 'data(start)',
        'target-endpoint': 'data(end)',
      },
    },
    {
      selector: '.bent',
      style: {
        'curve-style': 'round-segments',
        // @ts-expect-error cytoscape has had this value since 3.27, and its types lack it.
        'edge-distances': 'endpoints',
        'segment-radii': [6],
        'segment-weights': 'data(weights)',
        'segment-distances': 'data(distances)',
      },
    },
    {
      selector: 'node.chosen',
      style: {
        'background-color': palette['accent-soft'],
        'underlay-color': palette.accent,
        'underlay-opacity': 0.5,
        'underlay-padding': 3,
      },
    },
    { selector: '.later', style: { opacity: 0.12 } },
  ];
}
