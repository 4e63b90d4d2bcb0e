// The entry of the sandbox for scripts that were written for other clients. See sandbox.rs for who calls it.

import { installBruno } from "./bruno.js";
import { installJetBrains } from "./jetbrains.js";
import { installLegacy, reportLegacyTests } from "./legacy.js";
import { installModules } from "./modules.js";
import { installLastMatch, installPlatform } from "./platform.js";
import { installInsomnia, installPostman } from "./pm.js";
import { beginPhase, phase } from "./phase.js";

const INSTALLERS = { postman: installPostman, insomnia: installInsomnia, bruno: installBruno, jetbrains: installJetBrains };

installPlatform();
installModules();

/** Starts the scripts before a request, or those after its response. */
export function begin(input, body, call) {
  beginPhase(JSON.parse(input), body, call);
  INSTALLERS[phase.input.dialect]();
}

/** Starts one of the phase's scripts. `compile` gives a source as a function, or throws its syntax error. */
export function run(index, fileName, source, compile) {
  phase.beginScript(index, fileName);
  const prefix = phase.input.dialect === "postman" ? installLegacy(source) : "";
  if (/RegExp\.\$\d/.test(source)) installLastMatch();
  try {
    compile(prefix + source)().catch(fail);
  } catch (error) {
    fail(error);
  }
}

/** Does the next thing that the script is waiting for. False once there is none. */
export function step() {
  return phase.step();
}

export function fail(error) {
  phase.fail(error);
}

/** Ends the script. False if the later ones are not to run. */
export function end() {
  if (phase.input.dialect === "postman") reportLegacyTests();
  return phase.endScript();
}

export function report() {
  return phase.finish();
}
