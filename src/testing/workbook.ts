import { strToU8, zipSync } from 'fflate';

const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const formatCellXml = (value) =>
  typeof value === 'number' ? `<c s="1"><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;

/** A number is a serial date. */
export const formatRowsXml = (rows) => rows.map((row) => `<row>${row.map(formatCellXml).join('')}</row>`).join('');

/** An xlsx file. Each sheet is the XML of its rows, by its name. Styles 1 and 2 are dates, and 3 only looks like one. */
export function createWorkbook(sheets, { strings = '', properties = '' } = {}) {
  const names = Object.keys(sheets);
  const formatRelation = (id, type, target) =>
    `<Relationship Id="${id}" Type="${RELATION}/${type}" Target="${target}"/>`;
  const relations = [
    ...names.map((_, i) => formatRelation(`r${i}`, 'worksheet', `/xl/worksheets/sheet${i}.xml`)),
    formatRelation('styles', 'styles', 'styles.xml'),
    formatRelation('strings', 'sharedStrings', 'sharedStrings.xml'),
  ];
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATION}">${properties}<sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relations.join('')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-407]dd\\.mm\\.yyyy hh:mm"/><numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, 22, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
  };
  names.forEach((name, i) => {
    parts[`xl/worksheets/sheet${i}.xml`] = `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

/** A header, and this many synthetic alerts. */
export const createAlertRows = (count) => [
  ['time', 'signature', 'source', 'target'],
  ...Array.from({ length: count }, (_, i) => [46095 + i / 1440, `Rule ${i % 7}`, `10.0.0.${i % 9}`, `10.0.1.${i % 5}`]),
];
