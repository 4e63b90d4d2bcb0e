// Postman checks schemas with Ajv 6. This rewrites a schema so that the host's validator judges as that does.

import { phase } from "./phase.js";
import { isObject } from "./values.js";

/** The formats that Ajv has beyond draft 7, or reads more leniently. */
const PATTERNS = {
  uuid: "^(urn:uuid:)?[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$",
  url: "^(https?|ftp)://[^\\s/]+\\.[^\\s/]+(/\\S*)?$",
  "date-time": "^\\d{4}-[01]\\d-[0-3]\\d[tT ][0-2]\\d:[0-5]\\d:[0-6]\\d(\\.\\d+)?([zZ]|[+-]\\d\\d(:?\\d\\d)?)$",
};
/** The options that change no verdict, and the one that is carried out here. */
const KNOWN_OPTIONS = ["allErrors", "jsonPointers", "logger", "nullable", "strict", "unknownFormats", "verbose"];
/** The keywords whose values are data. */
const DATA = ["const", "default", "enum", "examples"];

function adapted(schema, options, isMapOfNames = false) {
  if (Array.isArray(schema)) return schema.map((item) => adapted(item, options));
  if (!isObject(schema)) return schema;
  const result = {};
  for (const [key, value] of Object.entries(schema)) {
    result[key] = !isMapOfNames && DATA.includes(key) ? value : adapted(value, options, !isMapOfNames && key === "properties");
  }
  if (typeof result.format === "string" && Object.hasOwn(PATTERNS, result.format)) {
    result.allOf = [...(result.allOf ?? []), { pattern: PATTERNS[result.format] }];
    delete result.format;
  }
  // JavaScript takes the dash in `[\w-.]` as itself.
  if (typeof result.pattern === "string") result.pattern = result.pattern.replace(/(\\[dsw])-(?=[^[]*\])/gi, "$1\\-");
  if (options.nullable && result.nullable === true && result.type) result.type = [...new Set([result.type, "null"].flat())];
  return result;
}

/** A line for each thing that is wrong with the value. */
export function errorsOf(value, schema, options = {}) {
  const unknown = Object.keys(options).find((name) => options[name] && !KNOWN_OPTIONS.includes(name));
  if (unknown) phase.refuse(`\`jsonSchema\` does not take the option \`${unknown}\`; use \`require("ajv")\``);
  return phase.ask({ validate: { schema: adapted(schema, options), value: value ?? null } });
}
