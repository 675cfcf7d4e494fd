import { gradeMatrix } from '../engine/runtime/grader';
import { createAnalysisTools } from '../engine/runtime/analysis-tools';
import './wasm';

export const tools = createAnalysisTools(gradeMatrix);
