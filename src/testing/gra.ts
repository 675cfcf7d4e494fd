/** A worked example as the grader's input. */
export const toGraInput = ({ rho, attacks, devices }, reference) => ({
  rho,
  reference,
  threats: attacks.length,
  devices: devices.length,
  features: attacks[0].length,
  A: Float32Array.from(attacks.flat()),
  E: Float32Array.from(devices.flat()),
});
