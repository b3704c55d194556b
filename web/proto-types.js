// Writes src/api/proto.ts: the JSON form of every protobuf message, as TypeScript types. Only the
// type checker reads that file, so `npm run lint` writes it first and git doesn't keep it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import protobuf from "protobufjs";

const FOLDER = "../proto/plumbline/v1";
const KNOWN = {
  bool: "boolean",
  string: "string",
  bytes: "string",
  "google.protobuf.Struct": "object",
  // The only lists are rows.
  "google.protobuf.ListValue": "(string | null)[]",
};

function typeOf({ type }) {
  if (type in KNOWN) return KNOWN[type];
  if (!(type in protobuf.types.basic)) return type;
  return type.endsWith("64") ? "string" : "number";
}

// The gateway sends every field, except an unset message, `optional` field or part of a `oneof`.
function property(field) {
  if (field.map) return `${field.name}: Record<string, ${typeOf(field)}>`;
  if (field.repeated) return `${field.name}: ${typeOf(field)}[]`;
  const isScalar = field.type in protobuf.types.basic;
  const isEnum = field.parent.parent.get(field.type) instanceof protobuf.Enum;
  return `${field.name}${field.partOf || !(isScalar || isEnum) ? "?" : ""}: ${typeOf(field)}`;
}

function declaration(it) {
  if (it instanceof protobuf.Enum) {
    return `export type ${it.name} = "${Object.keys(it.values).join('" | "')}";\n`;
  }
  if (!(it instanceof protobuf.Type)) return "";
  const properties = it.fieldsArray.map((field) => `  ${property(field)};\n`);
  return `export interface ${it.name} {\n${properties.join("")}}\n`;
}

const root = new protobuf.Root();
for (const name of readdirSync(FOLDER).sort()) {
  protobuf.parse(readFileSync(`${FOLDER}/${name}`, "utf8"), root);
}
const declarations = root.lookup("plumbline.v1").nestedArray.map(declaration);
writeFileSync("src/api/proto.ts", `// Written by proto-types.js.\n\n${declarations.join("")}`);
