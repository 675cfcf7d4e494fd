// A thread of the pool that trains and runs detectors.
import { expose } from 'comlink';
import { callHere } from '../engine/detection/threads';
import './wasm';

expose(callHere);
