// A stand-in for Apalache, which the real `quint verify` starts and talks to. It is no model checker: it searches
// with Quint's own evaluator, at random, for much longer than the gate's simulation does.
const { createRequire } = require('node:module');
const { join } = require('node:path');

const QUINT = join(__dirname, '../../tools/node_modules/@informalsystems/quint/dist/src');
const fromQuint = createRequire(join(QUINT, 'cli.js'));
const grpc = fromQuint('@grpc/grpc-js');
const loader = fromQuint('@grpc/proto-loader');
const { Evaluator } = fromQuint('./runtime/impl/evaluator.js');
const { newTraceRecorder } = fromQuint('./runtime/trace.js');
const { newRng } = fromQuint('./rng.js');
const { toItf } = fromQuint('./itf.js');

const SAMPLES = Number(process.env.STAND_IN_SAMPLES ?? 300);

function check({ source, checker }) {
  const revive = (key, value) =>
    key === 'id'
      ? BigInt(value)
      : value?.kind === 'int' && 'value' in value
        ? { ...value, value: BigInt(value.value) }
        : value;
  const { modules, table } = JSON.parse(source.content, revive);
  const body = (name) => modules[0].declarations.find((declaration) => declaration.name === name).expr;
  const rng = newRng(7n);
  const lookup = new Map(Object.entries(table).map(([id, definition]) => [BigInt(id), definition]));
  const evaluator = new Evaluator(lookup, newTraceRecorder(0, rng, 1), rng);
  const [init, step, invariant] = [checker.init, checker.next, checker.inv[0]].map(body);
  const { status, bestTraces, errors } = evaluator.simulate(init, step, invariant, [], [], SAMPLES, checker.length, 1);
  if (status === 'ok') return { success: '{}' };
  if (status !== 'violation')
    return { failure: { errorType: 'UNEXPECTED', data: JSON.stringify({ msg: errors[0].message }) } };
  const counterexamples = [toItf(evaluator.varNames(), bestTraces[0].states).unwrap()];
  const data = JSON.stringify({
    pass_name: 'BoundedChecker',
    error_data: { checking_result: 'Error', counterexamples },
  });
  return { failure: { errorType: 'PASS_FAILURE', data } };
}

const load = (file) => loader.loadSync(file, { keepCase: true, oneofs: true });
const executor = load(join(__dirname, 'executor.proto'));
const server = new grpc.Server();
server.addService(executor['shai.cmdExecutor.CmdExecutor'], {
  run: ({ request }, reply) => reply(null, check(JSON.parse(request.config))),
});
server.addService(load(join(QUINT, 'reflection.proto'))['grpc.reflection.v1alpha.ServerReflection'], {
  ServerReflectionInfo(call) {
    const descriptors = executor['shai.cmdExecutor.CmdRequest'].fileDescriptorProtos;
    call.on('data', () => call.write({ file_descriptor_response: { file_descriptor_proto: descriptors } }));
    call.on('end', () => call.end());
  },
});
const port = process.argv.find((word) => word.startsWith('--port=')).slice('--port='.length);
server.bindAsync(`127.0.0.1:${port}`, grpc.ServerCredentials.createInsecure(), () => {});
