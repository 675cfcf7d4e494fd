import { grade } from '../engine/grader';
import { toolsWith } from '../engine/tools';
import './wasm';

export const tools = toolsWith(grade);
