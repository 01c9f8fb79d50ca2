/**
 * The modules of Vega, by name. cmake/Assets.cmake adds a script that fills it.
 * @type {Record<string, any>}
 */
const vegaModules = {};

/**
 * Runs a module that declares itself through AMD's `define`.
 * @param {string} name
 * @param {(define: Function) => void} run
 */
function vegaModule(name, run) {
  const own = {};
  /** @type {(needs: string[], factory: Function) => void} */
  const define = (needs, factory) =>
    factory(...needs.map((need) => (need === "exports" ? own : vegaModules[need])));
  run(Object.assign(define, { amd: true }));
  // Debian's file for this one has another name than its package.
  vegaModules[name === "vega-selection" ? "vega-selections" : name] = own;
}
