import { createRequire } from 'node:module';
import { Case } from '../engine/case';
import { exportCase } from '../engine/export';
import { gradeMatrix } from '../engine/runtime/grader';
import { createAnalysisTools } from '../engine/runtime/analysis-tools';
import { locateWasm } from '../engine/runtime/wasm';

const resolveWasm = (name) => createRequire(import.meta.url).resolve(`@tensorflow/tfjs-backend-wasm/dist/${name}.wasm`);
locateWasm({ plain: resolveWasm('tfjs-backend-wasm'), simd: resolveWasm('tfjs-backend-wasm-simd') });

export const tools = createAnalysisTools(gradeMatrix);

/** The date of every test file. */
const MODIFIED = Date.UTC(2026, 9, 1);

/** Each file is its content, or `{ name, text, options, modified }`. Files have meaningless names unless given one. */
export const toUploads = (files) =>
  files.map((file, i) => {
    const {
      name = `file${i + 1}`,
      text,
      options,
      modified = MODIFIED,
    } = file.text === undefined ? { text: file } : file;
    return { name, blob: new Blob([text]), modified, options };
  });

export async function createTestCase(...files) {
  const open = await Case.open(tools);
  const { failures, questions } = await open.add(toUploads(files));
  if (failures.length || questions.length) throw new Error([...failures, ...questions][0].message);
  return open;
}

export const decodeChunks = (chunks) => Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))).toString();

export const exportAsText = async (open, format, itemIds?, options?) =>
  decodeChunks(await exportCase(open.snapshot, format, { items: itemIds, ...options }));

export const exportReport = async (open) => JSON.parse(await exportAsText(open, 'json'));

export const analyseFiles = async (...files) => exportReport(await createTestCase(...files));

/** A node in a line: `threat source>target`, with its state unless it is observed. */
export const formatNodeLine = ({ threat, source, target, state }) =>
  `${threat} ${source ?? ''}>${target}${state === 'observed' ? '' : ` ${state}`}`;

export function listStepLines(report, rank = 0) {
  const nodes = new Map(report.nodes.map((node) => [node.id, node]));
  return report.chains[rank]?.nodes.map((id) => formatNodeLine(nodes.get(id))) ?? [];
}

/** A table of alerts from rows of minutes after the start, signature, source, target and severity. */
export function formatAlertCsv(rows, start = Date.UTC(2026, 2, 2)) {
  const lines = rows.map(([minute, signature, source, target, severity = 'high']) =>
    [new Date(start + minute * 60_000).toISOString(), signature, source, target, severity].join(),
  );
  return `time,signature,source,target,severity\n${lines.join('\n')}\n`;
}

export const corpus = process.env.GREYCHAIN_CORPUS;
