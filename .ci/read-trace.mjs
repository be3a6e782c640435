// Reads traces with the engine of Chrome's DevTools, and fails unless that finds every lane, span
// and arrow that they hold, under the same names.
// Usage: node read-trace.mjs FOLDER_WITH_NODE_MODULES TRACE...
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';

const [modules, ...files] = process.argv.slice(2);
const engine = path.resolve(modules, 'node_modules/@paulirish/trace_engine');
globalThis.DOMRect ??= class {};
const {TraceModel} = await import(pathToFileURL(path.join(engine, 'models/trace/trace.js')));

const names = events => events.map(event => event.name).sort();

assert.ok(files.length > 0, 'name a trace');
for (const file of files) {
  const {traceEvents} = JSON.parse(fs.readFileSync(file, 'utf8'));
  const written = phases => traceEvents.filter(event => phases.includes(event.ph));
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(structuredClone(traceEvents));
  const {Renderer, Flows} = model.parsedTrace().data;
  const lanes = [...Renderer.processes.values()].flatMap(process => [...process.threads.values()]);
  const spans = lanes.flatMap(lane => lane.entries);
  const drawn = spans.filter(entry => Renderer.entryToNode.has(entry));

  assert.deepEqual(
      names(lanes),
      names(written('M').filter(event => event.name === 'thread_name').map(event => event.args)));
  assert.deepEqual(names(spans), names(written('XI')));
  // It rounds, so it may lose the rare mark that ends on the very nanosecond of another span.
  assert.ok(drawn.length >= 0.999 * spans.length, `it draws ${drawn.length} of ${spans.length} spans`);
  assert.ok(written('s').length > 0, 'the trace has no arrow');
  assert.equal(Flows.flows.filter(flow => flow.length === 2).length, written('s').length);
  console.log(`${file}: ${lanes.length} lanes, ${spans.length} spans, ${Flows.flows.length} arrows`);
}
